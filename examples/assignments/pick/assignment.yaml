# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Pick
file: pick.c
model: solution.c
template: template.c
tests: tests
marks: 10

tasks:
  - id: program
    title: The program
    marks: 10
    function: main
    rules:
      - id: copies
        title: it writes the lines that hold the word
        marks: 5
        tests: copy*
        inputs:
          word: { length: 1..2, alphabet: a-c }
          text: { length: 0..8, each: { length: 0..12, alphabet: "a-c " } }
        args: ["{word}", from.txt, to.txt]
        files: { from.txt: "{lines(text)}" }
        compare: [files]
        generate: 60

      - id: counts
        title: it says how many it picked
        marks: 2
        tests: copy*
        compare: [answer, status]

      - id: misuse
        title: it complains and fails when it cannot do its job
        marks: 2
        tests: misuse*
        compare: [any-errors, status]

      - id: wording
        title: its messages are the handout's
        marks: 1
        tests: "*"
        compare: [output-lines, errors]
        requires: [counts]
