# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Search tree
file: tree.c
model: solution.c
template: template.c
provide: [tree.h]
marks: 25

tasks:
  - id: contains
    title: contains
    marks: 4
    function: contains
    rules:
      - id: contains-finds
        title: it finds just the keys that are there
        marks: 3
        inputs: &treeAndKey
          root: &tree { length: 0..10, each: -20..20, distinct: true }
          key: [-21..21, { pick: root }]
        generate: 100
      - id: contains-one-path
        title: it looks down one path only
        marks: 1
        hint: The key at a node says which side to look on.
        growth: { n: [30, 150, 750] }
        inputs:
          root: { length: n, each: 0..9999, distinct: true }
          key: 10000
        requires: [contains-finds]

  - id: height
    title: height
    marks: 3
    function: height
    rules:
      - id: height-longest
        title: it counts the nodes on the longest path
        marks: 3
        inputs: { root: *tree }
        generate: 60

  - id: insert
    title: insert
    marks: 5
    function: insert
    rules:
      - id: insert-leaf
        title: a new key becomes a leaf in its place, and a known one changes nothing
        marks: 4
        inputs: *treeAndKey
        generate: 100
      - id: insert-leaks
        title: it leaks no memory
        marks: 1
        hint: No node is needed for a key that is there already.
        inputs: *treeAndKey
        compare: [leaks]
        requires: [insert-leaf]
        generate: 50

  - id: removeKey
    title: removeKey
    marks: 7
    function: removeKey
    rules:
      - id: remove-key
        title: the key goes, and the others stay in order
        marks: 5
        inputs: *treeAndKey
        # Either neighbour may take the place of a node with two children.
        compare: [in-order]
        generate: 200
      - id: remove-frees
        title: one node is freed
        marks: 2
        inputs: *treeAndKey
        compare: [leaks]
        requires: [remove-key]
        generate: 100

  - id: toArray
    title: toArray
    marks: 4
    function: toArray
    rules:
      - id: array-sorted
        title: the keys come in order, with their count
        marks: 4
        inputs: { root: *tree, count: out }
        up_to: { result: count }
        generate: 60

  - id: freeTree
    title: freeTree
    marks: 2
    function: freeTree
    rules:
      - id: free-all
        title: each node is freed, once
        marks: 2
        inputs: { root: *tree }
        generate: 30
