format: 1
frozen: scenarios.json
template:
- course/pick.c.txt
title: Pick
file: pick.c
marks: 10.0
tasks:
- id: program
  title: The program
  marks: 10.0
  function: main
  rules:
  - id: copies
    title: it writes the lines that hold the word
    marks: 5.0
    hint: ""
    compare:
    - files
  - id: counts
    title: it says how many it picked
    marks: 2.0
    hint: ""
    compare:
    - answer
    - status
  - id: misuse
    title: it complains and fails when it cannot do its job
    marks: 2.0
    hint: ""
    compare:
    - any-errors
    - status
  - id: wording
    title: its messages are the handout's
    marks: 1.0
    hint: ""
    compare:
    - output-lines
    - errors
    requires:
    - counts
