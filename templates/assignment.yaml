# yaml-language-server: $schema=assignment.schema.json
# The inputs below are guessed from your model, and the cases were found by running it. Strike out whatever
# your handout does not cover, and then run `roadtest audit` in this folder.
#
#   n: 1..10                                 a range, which may name constants and other inputs
#   key: [0, -1, { pick: values }]           one of these
#   values: { length: n, each: 0..9 }        an array, which may also be `sorted` or `distinct`
#   word: { length: 0..8, alphabet: a-z }    a string
#   head: { length: 0..8, each: 0..9 }       a linked list, or a search tree of those keys
#   result: out                              only written to. An array also needs { capacity: n }
#
# A rule can also have:
#   hint: What to look for.
#   where: low <= high
#   when: result == -1                       a condition on the model's answer
#   compare: [value]                         by default, everything that the model returns, changes or prints
#   up_to: { values: result }                how much of an array is compared, such as { s.items: s.top }
#   requires: [an-earlier-rule]              for a rule that an empty function would pass
#   before: [{ call: start }, { call: add, times: 0..5, inputs: { item: 1..9 } }]
#   cases: [{ calls: "mean({1, 2}, 2)", expect: { returns: 1.5 } }]
#   again: true                              its calls come after an earlier one. Strike it out to allow globals that remember
#   hidden: true
format: 1
title: @TITLE@
@FILES@
drop_undefined: true  # no input is drawn on which the model overflows, strays, aborts or varies
marks: @MARKS@

tasks:
