# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Statistics
file: statistics.c
model: solution.c
template: template.c
marks: 25
constants: [DAYS]
size: 7

tasks:
  - id: mean
    title: mean
    marks: 5
    function: mean
    rules:
      - id: mean-values
        title: the mean keeps its fraction
        marks: 4
        hint: Dividing one int by another drops the fraction. Keep the sum in a double.
        inputs: { values: { length: n, each: -100..100 }, n: 1..12 }
        generate: 200
        cases:
          - { calls: "mean({1, 2}, 2)", expect: { returns: 1.5 } }
      - id: mean-none
        title: the mean of no values is 0
        marks: 1
        hint: Check n before you divide by it.
        requires: [mean-values]
        cases: [{ calls: "mean({}, 0)" }]

  - id: extremes
    title: extremes
    marks: 5
    function: extremes
    rules:
      - id: extremes-any
        title: the lowest and the highest are stored
        marks: 5
        hint: Start both from the first value, and not from 0.
        inputs: { values: { length: n, each: -100..100 }, n: 1..12, low: out, high: out }
        generate: 200

  - id: dropBelow
    title: dropBelow
    marks: 6
    function: dropBelow
    rules:
      - id: drop-count
        title: it returns how many are left
        marks: 2
        hint: A value that equals the limit stays.
        inputs: &some
          values: { length: n, each: 0..20 }
          n: 0..12
          limit: [0..21, { pick: values }]
        compare: [value]
        generate: 150
      - id: drop-values
        title: the rest move up, in order
        marks: 4
        hint: Use one index to read and another to write.
        inputs: *some
        compare: [values]
        up_to: { values: result }
        generate: 150

  - id: accumulate
    title: accumulate
    marks: 4
    function: accumulate
    rules:
      - id: running-totals
        title: each week becomes its running total
        marks: 4
        inputs: { rain: { length: weeks, each: 0..30 }, weeks: 1..4 }
        generate: 100

  - id: summarise
    title: summarise
    marks: 4
    function: summarise
    rules:
      - id: summary
        title: it prints the count and the sum
        marks: 4
        hint: scanf returns 1 for as long as it finds a number.
        inputs: { numbers: { length: 0..8, each: -9.5..9.5 } }
        stdin: "{numbers}\n"
        generate: 100

  - { id: weeks, title: Other weeks, marks: 1, repeats: [accumulate], sizes: [{ size: 3 }, { size: 10 }] }
