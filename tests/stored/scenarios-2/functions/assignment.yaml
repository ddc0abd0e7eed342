format: 1
frozen: scenarios.json
title: Stored
file: stored.c
marks: 8.67
constants:
- SLOTS
size: "4"
tasks:
- id: span
  title: spanOf
  marks: 2.0
  function: spanOf
  rules:
  - id: span-any
    title: both ends are found
    marks: 2.0
    hint: ""
- id: initials
  title: initials
  marks: 3.0
  function: initials
  rules:
  - id: initials-any
    title: each word gives a letter
    marks: 3.0
    hint: End the string.
- id: halve
  title: halve
  marks: 2.0
  function: halve
  rules:
  - id: halve-any
    title: half is printed
    marks: 2.0
    hint: ""
    compare:
    - output
- id: sizes
  title: Other sizes
  marks: 0.67
  repeats:
  - span
  sizes:
  - size: "2"
- id: style
  title: Style
  marks: 1.0
  source: style.yaml
