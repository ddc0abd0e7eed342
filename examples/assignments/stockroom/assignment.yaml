# A project: the course provides a header and a C file, and students hand in two files.
format: 1
title: Stockroom
file: [stock.c, report.c]
model: [model/stock.c, model/report.c]
template: [template/stock.c, template/report.c]
provide: [stock.h, money.c]
marks: 25

tasks:
  - id: find
    title: findItem
    marks: 6
    function: findItem
    rules:
      - id: find-first
        title: it gives the index of the first item with the name, or -1
        marks: 6
        hint: Compare strings with strcmp, and stop at the first that is equal.
        inputs:
          items: &items
            length: n
            each: &item { fields: { name: { length: 1..2, alphabet: ab }, count: 0..9, cents: 1..999 } }
          n: 0..6
          name: { length: 1..2, alphabet: ab }
        generate: 150

  - id: value
    title: stockValue
    marks: 4
    function: stockValue
    rules:
      - id: value-sum
        title: it adds up each item's count times its price
        marks: 4
        inputs: { items: *items, n: 0..6 }
        generate: 80

  - id: take
    title: takeItems
    marks: 5
    function: takeItems
    rules:
      - id: take-some
        title: it takes what is wanted when there are enough
        marks: 3
        inputs: { item: { fields: { name: nut, count: 5..9, cents: 1..999 } }, wanted: 1..5 }
        generate: 40
      - id: take-all
        title: it takes all that there are when more are wanted
        marks: 2
        hint: The count must never go below 0.
        inputs: { item: { fields: { name: nut, count: 1..4, cents: 1..999 } }, wanted: 5..9 }
        generate: 40

  - id: item
    title: printItem
    marks: 4
    function: printItem
    rules:
      - id: item-line
        title: it prints the name, the count and the price on one line
        marks: 4
        hint: printMoney prints the price for you.
        inputs: { item: *item }
        generate: 40

  - id: low
    title: printLowStock
    marks: 6
    function: printLowStock
    rules:
      - id: low-items
        title: it prints each item of which there are too few, and returns how many
        marks: 6
        inputs: { items: *items, n: 0..6, least: 0..10 }
        generate: 120
