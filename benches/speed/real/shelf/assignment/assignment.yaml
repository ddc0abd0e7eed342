format: 1
title: Library catalogue
file: shelf.c
model: solution.c
template: template.c
provide: [shelf.h]
helpers: helpers.c
marks: 100

tasks:
  - id: shelfAdd
    title: shelfAdd
    marks: 12
    function: shelfAdd
    rules:
      - id: add-leaf
        title: a new book becomes a leaf in the right place
        marks: 6
        before:
          - { build: withFreeId, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          title: { length: 1..30, alphabet: "a-zA-Z " }
          author: { length: 1..15 }
          year: 1900..2020
          copies: 1..5
        generate: 150
      - id: add-duplicate
        title: an id that is taken is refused, with no leak
        marks: 2
        before:
          - { build: withTakenId, returns: root, inputs: { least: 1, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          title: { length: 1..30, alphabet: "a-zA-Z " }
          author: { length: 1..15 }
          year: 1900..2020
          copies: 1..5
        compare: [everything, leaks]
        requires: [add-leaf]
        generate: 60
      - id: add-long-author
        title: a long author is cut to fit
        marks: 2
        before:
          - { build: withFreeId, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          title: { length: 1..30, alphabet: "a-zA-Z " }
          author: { length: 15..30 }
          year: 1900..2020
          copies: 1..5
        generate: 40
      - id: add-no-memory
        title: with no memory, nothing changes and nothing leaks
        marks: 2
        before:
          - { build: withFreeId, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          title: { length: 1..30, alphabet: "a-zA-Z " }
          author: { length: 1..15 }
          year: 1900..2020
          copies: 1..5
        fail_malloc: 1..2
        compare: [everything, leaks]
        requires: [add-leaf]
        generate: 30

  - id: shelfFind
    title: shelfFind
    marks: 6
    function: shelfFind
    rules:
      - id: find-present
        title: it returns the node with the id
        marks: 3
        before:
          - { build: withTakenId, returns: root, inputs: { least: 1, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        generate: 100
      - id: find-absent
        title: it returns NULL for an id that is not there
        marks: 2
        before:
          - { build: withFreeId, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        requires: [find-present]
        generate: 60
      - id: find-fast
        title: it follows only one path down
        marks: 1
        inputs:
          root:
            length: n
            each:
              fields:
                id: 1..9000
                title: { length: 1..12, alphabet: "a-dA-D " }
                author: { length: 1..15 }
                year: 1990..2005
                copies: 2..4
                onLoan: 0..2
          id: 9001
        growth: { n: [20, 100, 600] }
        requires: [find-present]

  - id: shelfLend
    title: shelfLend
    marks: 6
    function: shelfLend
    rules:
      - id: lend-copy
        title: a copy is lent if one is in
        marks: 4
        before:
          - { build: withTakenId, returns: root, inputs: { least: 1, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        generate: 100
      - id: lend-absent
        title: an id that is not there gives NOT_FOUND
        marks: 2
        before:
          - { build: withFreeId, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        requires: [lend-copy]
        generate: 40

  - id: shelfRemove
    title: shelfRemove
    marks: 14
    function: shelfRemove
    rules:
      - id: remove-book
        title: the book goes, and the others stay in order
        marks: 8
        before:
          - { build: withTakenId, returns: root, inputs: { least: 1, most: 14, lastId: 60, leastOut: 0, mostOut: 0 } }
        compare: [everything, in-order]
        generate: 250
      - id: remove-refused
        title: a book that is absent or on loan is not removed
        marks: 3
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 12, lastId: 20, leastOut: 1, mostOut: 2 } }
        inputs:
          id: 0..21
        compare: [everything, in-order]
        requires: [remove-book]
        generate: 80
      - id: remove-frees
        title: the node and its title are freed
        marks: 3
        before:
          - { build: withTakenId, returns: root, inputs: { least: 1, most: 14, lastId: 60, leastOut: 0, mostOut: 0 } }
        compare: [leaks]
        requires: [remove-book]
        generate: 100

  - id: shelfRange
    title: shelfRange
    marks: 9
    function: shelfRange
    rules:
      - id: range-ids
        title: the ids from low to high are stored in order
        marks: 6
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 12, lastId: 30, leastOut: 0, mostOut: 2 } }
        inputs:
          low: 0..25
          high: low - 1..31
          max: 12
          ids: { capacity: max }
        up_to: { ids: result }
        generate: 200
      - id: range-max
        title: no more than max ids are stored
        marks: 3
        before:
          - { build: catalogue, returns: root, inputs: { least: 3, most: 12, lastId: 30, leastOut: 0, mostOut: 2 } }
        inputs:
          low: 0..10
          high: 20..31
          max: 1..5
          ids: { capacity: max }
        up_to: { ids: result }
        generate: 100

  - id: shelfSummary
    title: shelfSummary
    marks: 8
    function: shelfSummary
    rules:
      - id: summary-figures
        title: the figures are right
        marks: 7
        before:
          - { build: catalogue, returns: root, inputs: { least: 1, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        generate: 150
      - id: summary-empty
        title: an empty catalogue has figures of 0
        marks: 1
        inputs: { root: "NULL" }
        requires: [summary-figures]
        generate: 1

  - id: shelfPrint
    title: shelfPrint
    marks: 7
    function: shelfPrint
    rules:
      - id: print-lines
        title: each book has its line, in order of id
        marks: 6
        before:
          - { build: catalogue, returns: root, inputs: { least: 1, most: 8, lastId: 1500, leastOut: 0, mostOut: 2 } }
        generate: 100
      - id: print-empty
        title: an empty catalogue says so
        marks: 1
        inputs: { root: "NULL" }
        generate: 1

  - id: shelfSearch
    title: shelfSearch
    marks: 10
    function: shelfSearch
    rules:
      - id: search-copies
        title: the matching books are copied into a new catalogue
        marks: 8
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          text: { length: 1..3, alphabet: "a-dA-D" }
        compare: [everything, in-order]
        generate: 200
      - id: search-leaks
        title: nothing leaks
        marks: 2
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        inputs:
          text: { length: 1..3, alphabet: "a-dA-D" }
        compare: [leaks]
        requires: [search-copies]
        generate: 60

  - id: shelfWeed
    title: shelfWeed
    marks: 10
    function: shelfWeed
    rules:
      - id: weed-old
        title: old books with no copy on loan go
        marks: 7
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 14, lastId: 60, leastOut: 0, mostOut: 1 } }
        inputs:
          year: 1990..2006
        compare: [everything, in-order]
        generate: 200
      - id: weed-frees
        title: every book that goes is freed
        marks: 3
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 14, lastId: 60, leastOut: 0, mostOut: 1 } }
        inputs:
          year: 1990..2006
        compare: [leaks]
        requires: [weed-old]
        generate: 80

  - id: shelfBalance
    title: shelfBalance
    marks: 9
    function: shelfBalance
    rules:
      - id: balance-order
        title: the same books are in order, in a tree of the least height
        marks: 7
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 20, lastId: 60, leastOut: 0, mostOut: 2 } }
        checker: isLowest
        compare: [checker, everything, in-order]
        generate: 150
      - id: balance-leaks
        title: nothing leaks
        marks: 2
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 20, lastId: 60, leastOut: 0, mostOut: 2 } }
        compare: [leaks]
        requires: [balance-order]
        generate: 40

  - id: shelfFree
    title: shelfFree
    marks: 5
    function: shelfFree
    rules:
      - id: free-all
        title: every node and title is freed
        marks: 5
        before:
          - { build: catalogue, returns: root, inputs: { least: 0, most: 12, lastId: 60, leastOut: 0, mostOut: 2 } }
        generate: 60

  - { id: style, title: Style, marks: 4, source: style.yaml }
