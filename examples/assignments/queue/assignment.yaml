# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Queue
file: queue.c
model: solution.c
template: template.c
provide: [queue.h]
marks: 20

tasks:
  - id: queueCreate
    title: queueCreate
    marks: 2
    function: queueCreate
    rules:
      - id: create-empty
        title: a new queue is empty, and can be used
        marks: 2
        after:
          - { call: queueAdd, times: 0..3, inputs: { queue: result, value: -9..9 } }
          - any:
              - { call: queueSize, inputs: { queue: result } }
              - { call: queuePeek, inputs: { queue: result } }
        generate: 30

  - id: queueAdd
    title: queueAdd
    marks: 7
    function: queueAdd
    rules:
      - id: add-back
        title: a value goes to the back, however many there are
        marks: 5
        before: &anyQueue
          - { call: queueCreate, returns: queue }
          # A sequence in which the model's assert fails is left out.
          - any:
              - &add { call: queueAdd, inputs: { value: -9..9 } }
              - *add
              - { call: queueTake }
            times: 0..30
        inputs: { value: -9..9 }
        after: &lookInside
          - { any: [*add, { call: queueTake }], times: 0..6 }
          - any: [{ call: queueTake }, { call: queuePeek }, { call: queueSize }]
        generate: 100
      - id: add-leaks
        title: it leaks no memory
        marks: 1
        before: *anyQueue
        inputs: { value: -9..9 }
        compare: [leaks]
        requires: [add-back]
        generate: 60
      - id: add-constant
        title: on average it takes constant time
        marks: 1
        hint: Keep the back at hand, and let an array grow by doubling.
        growth: { n: [20, 100, 500] }
        before:
          - { call: queueCreate, returns: queue }
          - { call: queueAdd, times: n, inputs: { value: 0..9 } }
        inputs: { value: 1 }
        requires: [add-back]
        generate: 1

  - id: queueTake
    title: queueTake
    marks: 5
    function: queueTake
    rules:
      - id: take-front
        title: the oldest value comes out
        marks: 2
        before: *anyQueue
        generate: 80
      - id: take-removes
        title: that value is gone, and the others stay
        marks: 2
        before: *anyQueue
        after: *lookInside
        requires: [take-front]
        generate: 80
      - id: take-leaks
        title: it leaks no memory
        marks: 1
        before: *anyQueue
        compare: [leaks]
        requires: [take-front]
        generate: 30

  - id: queuePeek
    title: queuePeek
    marks: 2
    function: queuePeek
    rules:
      - id: peek-front
        title: it gives the oldest value
        marks: 2
        before: *anyQueue
        generate: 60

  - id: queueSize
    title: queueSize
    marks: 2
    function: queueSize
    rules:
      - id: size-counts
        title: it counts the values that are inside
        marks: 2
        before: *anyQueue
        generate: 60

  - id: queueFree
    title: queueFree
    marks: 2
    function: queueFree
    rules:
      - id: free-all
        title: the queue and all that it holds are freed
        marks: 2
        before: *anyQueue
        generate: 30
