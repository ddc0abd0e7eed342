# yaml-language-server: $schema=assignment.schema.json
# Each group of tests has two rules. The first gives most of its marks for the right answer, whatever the
# prompts and the spacing. The second gives the rest for the exact lines. A rule holds only if all its
# tests do, so regroup them by what they check, and then run `roadtest audit` in this folder.
#
# A rule can also have:
#   hint: What to look for.
#   compare: [answer, any-case, any-order]   also status, success, errors, any-errors and files
#   tolerance: 0.01                          for printed numbers
#   ignore: "took [0-9.]+ s"                 a pattern that is not compared
#   matches: { errors: "(?i)usage" }         a pattern that must be printed
#   hidden: true
#
# To generate more tests, give a rule:
#   inputs: { n: 1..9, values: { length: n, each: 0..99 } }
#   stdin: "{n}\n{values}\n"                 also args, and files: { data.txt: "{lines(values)}" }
#   generate: 100
format: 1
title: @TITLE@
@FILES@
tests: tests
marks: @MARKS@

tasks:
  - id: program
    title: The program
    marks: @MARKS@
    function: main
    rules:
