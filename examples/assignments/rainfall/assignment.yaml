# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Rainfall
file: rainfall.c
model: solution.c
template: template.c
marks: 10

tasks:
  - id: program
    title: The program
    marks: 10
    function: main
    rules:
      - id: summary
        title: the total, the mean and the wettest day are right
        marks: 5
        hint: Dividing one int by another drops the fraction.
        inputs: &month
          days: 1..31
          rain: { length: days, each: 0..99, distinct: true }
        stdin: "{days}\n{rain}\n"
        compare: [answer]
        generate: 60
        cases:
          - { stdin: "3\n4 0 7\n" }

      - id: ties
        title: of equally wet days it names the first
        marks: 2
        inputs:
          days: 2..8
          rain: { length: days, each: 0..2 }
        stdin: "{days}\n{lines(rain)}"
        compare: [answer]
        requires: [summary]
        generate: 30

      - id: bad-days
        title: it refuses a number of days that no month has
        marks: 1
        inputs: { days: [-3..0, 32..40] }
        stdin: "{days}\n"
        compare: [answer]
        requires: [summary]
        generate: 13

      - id: layout
        title: it prints exactly as the handout does
        marks: 2
        inputs: *month
        stdin: "{days}\n{rain}\n"
        compare: [output-lines]
        requires: [summary]
        generate: 20
        cases:
          - { stdin: "0\n\n" }
