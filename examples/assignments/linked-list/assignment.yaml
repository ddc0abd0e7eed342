# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Linked list
file: list.c
model: solution.c
template: template.c
provide: [list.h]
marks: 30

tasks:
  - id: length
    title: length
    marks: 2
    function: length
    rules:
      - id: length-counts
        title: each node is counted, and the list stays as it was
        marks: 2
        inputs:
          head: &list { length: 0..8, each: -9..9 }
        generate: 40

  - id: find
    title: find
    marks: 3
    function: find
    rules:
      - id: find-first
        title: it returns the first node that has the value, or NULL
        marks: 3
        inputs: &listAndValue
          head: *list
          value: [-9..9, { pick: head }]
        generate: 80
        cases:
          - { calls: "find({4, 7, 7}, 7)", expect: { returns: 7 -> 7 -> NULL } }

  - id: append
    title: append
    marks: 5
    function: append
    rules:
      - id: append-last
        title: the value goes at the end
        marks: 3
        inputs: *listAndValue
        generate: 60
      - id: append-leaks
        title: it leaks no memory
        marks: 1
        inputs: *listAndValue
        compare: [leaks]
        requires: [append-last]
        generate: 30
      - id: append-no-memory
        title: with no memory, it changes nothing and returns 0
        marks: 1
        hint: malloc returns NULL when it fails.
        inputs: *listAndValue
        fail_malloc: 1
        requires: [append-last]
        generate: 10

  - id: removeAll
    title: removeAll
    marks: 6
    function: removeAll
    rules:
      - id: remove-each
        title: each node with the value goes, and the rest keep their order
        marks: 4
        inputs: &repeats
          head: { length: 0..8, each: 1..4 }
          value: 0..4
        generate: 100
      - id: remove-frees
        title: the nodes that go are freed
        marks: 2
        inputs: *repeats
        compare: [leaks]
        requires: [remove-each]
        generate: 50

  - id: reverse
    title: reverse
    marks: 5
    function: reverse
    rules:
      - id: reverse-order
        title: the values come back in the opposite order
        marks: 3
        inputs: { head: *list }
        generate: 40
      - id: reverse-in-place
        title: only the links change
        marks: 1
        inputs: { head: *list }
        compare: [same-nodes]
        requires: [reverse-order]
        generate: 20
      - id: reverse-linear
        title: it takes time in proportion to the list's length
        marks: 1
        hint: Go along the list only once.
        growth: { n: [50, 200, 800] }
        inputs:
          head: { length: n, each: 0..9 }
        requires: [reverse-order]
        generate: 1

  - id: copy
    title: copy
    marks: 3
    function: copy
    rules:
      - id: copy-new
        title: the copy has the same values, in nodes of its own
        marks: 3
        inputs: { head: *list }
        compare: [everything, leaks]
        generate: 40

  - id: keepIf
    title: keepIf
    marks: 4
    function: keepIf
    rules:
      - id: keep-chosen
        title: the nodes that the function chooses stay, in their order
        marks: 3
        inputs: &listAndTest
          head: *list
          keep: [is_even, is_positive, always, never]
        generate: 80
      - id: keep-frees
        title: the others are freed
        marks: 1
        inputs: *listAndTest
        compare: [leaks]
        requires: [keep-chosen]
        generate: 40

  - id: freeList
    title: freeList
    marks: 2
    function: freeList
    rules:
      - id: free-all
        title: each node is freed, once
        marks: 2
        inputs: { head: *list }
        generate: 20
