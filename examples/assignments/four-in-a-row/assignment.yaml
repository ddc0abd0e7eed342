# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Four in a Row
file: four.c
model: solution.c
template: template.c
marks: 20

tasks:
  - id: newGame
    title: newGame
    marks: 3
    function: newGame
    rules:
      - id: empty-board
        title: a new game is empty, with X to play
        marks: 3
        hint: Set every member of the struct before you return it.
        cases: [{ calls: newGame() }]

  - id: drop
    title: drop
    marks: 8
    function: drop
    rules:
      - id: drop-lands
        title: a disc lands on the lowest empty cell, and the turn passes
        marks: 5
        hint: The bottom row is ROWS - 1.
        before:
          - &start { call: newGame, returns: game }
          - { call: drop, times: 0..ROWS - 1, inputs: { col: [0..COLS - 1, 2] } }
        inputs: { col: [0..COLS - 1, 2] }
        generate: 200
      - id: drop-full
        title: a full column is refused
        marks: 2
        hint: Look at the top cell before you change anything.
        before: [*start, { call: drop, inputs: { col: 0..COLS - 1 } }, { call: drop, times: ROWS - 1 }]
        generate: 6
        requires: [drop-lands]
      - id: drop-outside
        title: a column that does not exist is refused
        marks: 1
        before: [*start]
        inputs: { col: [-3..-1, COLS..COLS + 2] }
        generate: 6
        requires: [drop-lands]

  - id: hasWon
    title: hasWon
    marks: 6
    function: hasWon
    rules:
      - id: won-straight
        title: four across or down is a win, and three is not
        marks: 3
        cases:
          - calls: g = newGame(); drop(&g, 0); drop(&g, 1); drop(&g, 0); drop(&g, 1); drop(&g, 0); hasWon(g, 'X')
            expect: { returns: false }
          - calls: g = newGame(); drop(&g, 0); drop(&g, 1); drop(&g, 0); drop(&g, 1); drop(&g, 0); drop(&g, 1); drop(&g, 0); hasWon(g, 'X')
            expect: { returns: true }
          - calls: g = newGame(); drop(&g, 2); drop(&g, 2); drop(&g, 3); drop(&g, 3); drop(&g, 4); drop(&g, 4); drop(&g, 5); hasWon(g, 'X')
      - id: won-anywhere
        title: a win is found in any direction and at any edge
        marks: 3
        hint: There are two diagonals. Stay inside the board when you follow one.
        before: [*start, { call: drop, times: 7..40, inputs: { col: [0, 1, 2, 3, 4, 5] } }]
        inputs: { player: [X, O] }
        generate: 400
        requires: [won-straight]

  - id: printGame
    title: printGame
    marks: 3
    function: printGame
    rules:
      - id: board
        title: the board and the turn are printed
        marks: 3
        inputs:
          game: { fields: { cells: { each: [., X, O] }, turn: [X, O], moves: 0..30 } }
        generate: 50
