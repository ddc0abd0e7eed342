# A data structure: an opaque hash table on the heap, set up by tens of calls.
format: 1
title: Tally
file: tally.c
model: solution.c
template: template.c
provide: [tally.h]
marks: 60

tasks:
  - id: tallyCreate
    title: tallyCreate
    marks: 3
    function: tallyCreate
    rules:
      - id: create-empty
        title: a new tally is empty, and can be used
        marks: 2
        after:
          - { call: tallyAdd, times: 0..3, inputs: { tally: result, word: &word { length: 1..3, alphabet: a-c }, amount: 1..9 } }
          - any:
              - { call: tallySize, inputs: { tally: result } }
              - { call: tallyCount, inputs: { tally: result, word: *word } }
        generate: 30
      - id: create-no-memory
        title: with no memory it returns NULL
        marks: 1
        fail_malloc: 1..2
        compare: [truth, leaks]
        requires: [create-empty]
        generate: 2

  - id: tallyAdd
    title: tallyAdd
    marks: 12
    function: tallyAdd
    rules:
      - id: add-returns
        title: it returns the word's new count
        marks: 4
        before: &filled
          - &create { call: tallyCreate, returns: tally }
          - { call: tallyAdd, times: 10..50, inputs: &entry { word: *word, amount: 1..9 } }
        inputs: *entry
        generate: 120
      - id: add-keeps
        title: every word is kept as the table grows
        marks: 4
        hint: A word's bucket depends on the size of the table.
        before:
          - *create
          - { call: tallyAdd, times: 20..80, inputs: &long { word: { length: 1..12, alphabet: a-z }, amount: 1..99 } }
        inputs: *long
        after: &look
          - any:
              - { call: tallySize }
              - { call: tallyCount }
              - { call: tallyPrintTop, inputs: { most: 100 } }
        generate: 100
      - id: add-leaks
        title: it leaks no memory
        marks: 2
        before: *filled
        inputs: *entry
        compare: [leaks]
        requires: [add-returns]
        generate: 80
      - id: add-no-memory
        title: with no memory it neither crashes nor leaks
        marks: 1
        before: *filled
        inputs: *entry
        fail_malloc: 1..3
        compare: [no-crash, leaks]
        requires: [add-returns]
        generate: 40
      - id: add-constant
        title: on average it takes constant time
        marks: 1
        hint: Double the number of buckets when the table gets full.
        growth: { n: [20, 100, 500] }
        before: [*create, { call: tallyAdd, times: n, inputs: *long }]
        inputs: *long
        requires: [add-returns]
        generate: 1

  - id: tallyAddText
    title: tallyAddText
    marks: 6
    function: tallyAddText
    rules:
      - id: text-runs
        title: it returns the number of runs of letters
        marks: 2
        before: *filled
        inputs: &text { text: { length: 0..60, alphabet: "abcABC  ,.1" } }
        generate: 60
      - id: text-counted
        title: each run is counted in lower case
        marks: 3
        hint: The last word may end at the end of the text.
        before: *filled
        inputs: *text
        after: &list [{ call: tallyPrintTop, inputs: { most: 100 } }]
        generate: 80
      - id: text-leaks
        title: it leaks no memory
        marks: 1
        before: *filled
        inputs: *text
        compare: [leaks]
        requires: [text-runs]
        generate: 40

  - id: tallyCount
    title: tallyCount
    marks: 4
    function: tallyCount
    rules:
      - id: count-word
        title: it gives a word's count, or 0
        marks: 4
        before: &used
          - *create
          - any:
              - &add { call: tallyAdd, inputs: *entry }
              - *add
              - *add
              - { call: tallyRemove, inputs: { word: *word } }
            times: 10..60
        inputs: { word: *word }
        generate: 150

  - id: tallySize
    title: tallySize
    marks: 2
    function: tallySize
    rules:
      - id: size-words
        title: it counts the different words
        marks: 2
        before: *used
        generate: 60

  - id: tallyRemove
    title: tallyRemove
    marks: 7
    function: tallyRemove
    rules:
      - id: remove-returns
        title: it says whether the word was there
        marks: 2
        before: *filled
        inputs: { word: *word }
        generate: 80
      - id: remove-gone
        title: the word goes, and the others stay
        marks: 3
        before: *used
        inputs: { word: *word }
        after: *look
        generate: 150
      - id: remove-leaks
        title: it frees the word and its node
        marks: 2
        before: *filled
        inputs: { word: *word }
        compare: [leaks]
        requires: [remove-returns]
        generate: 60

  - id: tallyPrune
    title: tallyPrune
    marks: 6
    function: tallyPrune
    rules:
      - id: prune-returns
        title: it returns how many words were too rare
        marks: 2
        before: *filled
        inputs: &least { least: 0..20 }
        generate: 80
      - id: prune-gone
        title: just those words go
        marks: 3
        before: *filled
        inputs: *least
        after: *look
        generate: 100
      - id: prune-leaks
        title: it leaks no memory
        marks: 1
        before: *filled
        inputs: *least
        compare: [leaks]
        requires: [prune-returns]
        generate: 40

  - id: tallyCommonest
    title: tallyCommonest
    marks: 4
    function: tallyCommonest
    rules:
      - id: commonest-word
        title: it returns a copy of the commonest word
        marks: 3
        before: *used
        generate: 80
      - id: commonest-ties
        title: a tie goes by the alphabet, and an empty tally gives NULL
        marks: 1
        before: [*create, { call: tallyAdd, times: 0..12, inputs: { word: *word, amount: 1 } }]
        requires: [commonest-word]
        generate: 60

  - id: tallyComplete
    title: tallyComplete
    marks: 5
    function: tallyComplete
    rules:
      - id: complete-sorted
        title: it returns the words with the prefix, in order
        marks: 4
        before: *used
        inputs: &prefix { prefix: { length: 0..3, alphabet: a-c }, count: out }
        up_to: { result: count }
        generate: 120
      - id: complete-leaks
        title: it leaks no memory
        marks: 1
        before: *filled
        inputs: *prefix
        compare: [leaks]
        requires: [complete-sorted]
        generate: 40

  - id: tallyMerge
    title: tallyMerge
    marks: 4
    function: tallyMerge
    rules:
      - id: merge-adds
        title: the other tally's counts are added
        marks: 3
        before: &two
          - { call: tallyCreate, returns: other }
          - { call: tallyAdd, times: 0..30, inputs: { tally: other, word: *word, amount: 1..9 } }
          - { call: tallyCreate, returns: mine }
          - { call: tallyAdd, times: 10..50, inputs: { tally: mine, word: *word, amount: 1..9 } }
        after: *list
        generate: 80
      - id: merge-spares
        title: the other tally stays as it is
        marks: 1
        before: *two
        after: [{ call: tallyPrintTop, inputs: { tally: other, most: 100 } }]
        requires: [merge-adds]
        generate: 40

  - id: tallyPrintTop
    title: tallyPrintTop
    marks: 4
    function: tallyPrintTop
    rules:
      - id: top-lines
        title: it prints the commonest words, and how many are left
        marks: 3
        before: *used
        inputs: &most { most: 0..25 }
        generate: 100
      - id: top-leaks
        title: it leaks no memory
        marks: 1
        before: *filled
        inputs: *most
        compare: [leaks]
        requires: [top-lines]
        generate: 30

  - id: tallyFree
    title: tallyFree
    marks: 3
    function: tallyFree
    rules:
      - id: free-all
        title: the tally and all that it holds are freed
        marks: 3
        before: *used
        generate: 50
