format: 1
title: Stored
file: stored.c
model: solution.c
marks: 10
constants: [SLOTS]
size: 4
private_seed: 7
tasks:
  - id: span
    title: spanOf
    marks: 3
    function: spanOf
    rules:
      - { id: span-any, title: both ends are found, marks: 2, inputs: { values: { each: -9..9 } }, generate: 4 }
      - { id: span-flat, title: equal values, marks: 1, hidden: true, requires: [span-any], inputs: { values: { each: 5 } }, generate: 1 }
  - id: initials
    title: initials
    marks: 3
    function: initials
    rules:
      - id: initials-any
        title: each word gives a letter
        marks: 3
        hint: End the string.
        inputs: { name: { length: 1..6, alphabet: "ab " }, to: { capacity: 8 } }
        generate: 4
  - id: halve
    title: halve
    marks: 2
    function: halve
    rules:
      - id: halve-any
        title: half is printed
        marks: 2
        inputs: { n: 1..99 }
        stdin: "{n}\n"
        compare: [output]
        generate: 2
        cases: [{ calls: halve(), stdin: "3\n", expect: { output: "Half is 1.5\n" } }]
  - { id: sizes, title: Other sizes, marks: 1, repeats: [span], sizes: [{ size: 2 }] }
  - { id: style, title: Style, marks: 1, source: style.yaml }
