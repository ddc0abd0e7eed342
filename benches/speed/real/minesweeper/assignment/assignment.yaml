# Functions on a grid of structs, whose positions take dozens of calls to reach.
format: 1
title: Minesweeper
file: mines.c
model: solution.c
template: template.c
helpers: helpers.c
marks: 60

tasks:
  - id: initBoard
    title: initBoard
    marks: 2
    function: initBoard
    rules:
      - id: init-empty
        title: a new board is hidden, with no mines and no flags
        marks: 2
        hint: Clear the whole array, and not only the part that is in use.
        inputs: { board: out, rows: 1..MAX_ROWS, cols: 1..MAX_COLS }
        generate: 30

  - id: placeMine
    title: placeMine
    marks: 4
    function: placeMine
    rules:
      - id: place-counts
        title: a mine is laid and counted, but only once in a cell
        marks: 3
        before:
          - &start { call: initBoard, inputs: { board: out, rows: 5..MAX_ROWS, cols: 5..MAX_COLS } }
          - &mines { call: placeMine, times: 8..30, inputs: &cell { row: 0..rows - 1, col: 0..cols - 1 } }
        inputs: *cell
        generate: 80
      - id: place-outside
        title: a cell off the board is refused
        marks: 1
        before: [*start, *mines]
        inputs: &outside { row: [-1, 0..rows - 1, rows], col: [-1, 0..cols - 1, cols] }
        where: &off row < 0 || row == rows || col < 0 || col == cols
        requires: [place-counts]
        generate: 40

  - id: minesAround
    title: minesAround
    marks: 5
    function: minesAround
    rules:
      - id: around-middle
        title: it counts the eight neighbours, and not the cell itself
        marks: 3
        before: [*start, *mines]
        inputs: { row: 1..rows - 2, col: 1..cols - 2 }
        generate: 100
      - id: around-edges
        title: it stays on the board at the edges and corners
        marks: 2
        before: [*start, *mines]
        inputs: { row: [0, rows - 1, 0..rows - 1], col: [0, cols - 1, 0..cols - 1] }
        where: row == 0 || row == rows - 1 || col == 0 || col == cols - 1
        requires: [around-middle]
        generate: 100

  - id: toggleFlag
    title: toggleFlag
    marks: 5
    function: toggleFlag
    rules:
      - id: flag-toggles
        title: a flag goes on and comes off, but never on an open cell
        marks: 3
        before: &midGame
          - *start
          - *mines
          - any:
              - &open { call: openCell, inputs: *cell }
              - &flag { call: toggleFlag, inputs: *cell }
            times: 5..30
        inputs: *cell
        generate: 120
      - id: flag-limit
        title: there are never more flags than mines
        marks: 1
        before:
          - *start
          - { call: placeMine, times: 1..6, inputs: *cell }
          - { call: toggleFlag, times: 6..20, inputs: *cell }
        inputs: *cell
        requires: [flag-toggles]
        generate: 50
      - id: flag-outside
        title: a cell off the board is refused
        marks: 1
        before: [*start, *mines]
        inputs: *outside
        where: *off
        requires: [flag-toggles]
        generate: 30

  - id: openCell
    title: openCell
    marks: 10
    function: openCell
    rules:
      - id: open-one
        title: a cell beside a mine opens alone
        marks: 2
        before: *midGame
        inputs: *cell
        when: result == 1
        generate: 80
      - id: open-spreads
        title: an empty area opens up to its numbers, and leaves flags alone
        marks: 5
        hint: The area spreads along diagonals too.
        before:
          - *start
          - { call: placeMine, times: 3..16, inputs: *cell }
          - { call: toggleFlag, times: 0..10, inputs: *cell }
        inputs: *cell
        when: result > 1
        generate: 150
      - id: open-mine
        title: a mine is opened, and gives -1
        marks: 2
        before: [*start, *mines]
        inputs: *cell
        when: result == -1
        generate: 40
      - id: open-nothing
        title: an open cell, a flag and a cell off the board are left alone
        marks: 1
        before: *midGame
        inputs: { row: -1..rows, col: -1..cols }
        when: result == 0
        requires: [open-one]
        generate: 80

  - id: chord
    title: chord
    marks: 7
    function: chord
    rules:
      - id: chord-opens
        title: with the right flags, the other neighbours open
        marks: 4
        before: [{ build: readyToChord, inputs: { board: out, row: out, col: out, careless: 0 } }]
        generate: 100
      - id: chord-wrong-flags
        title: with a wrong flag it gives -1, and still opens every neighbour
        marks: 2
        before: [{ build: readyToChord, inputs: { board: out, row: out, col: out, careless: 1 } }]
        requires: [chord-opens]
        generate: 60
      - id: chord-refused
        title: on any other cell nothing happens
        marks: 1
        before: *midGame
        inputs: { row: -1..rows, col: -1..cols }
        when: result == 0
        requires: [chord-opens]
        generate: 100

  - id: gameStatus
    title: gameStatus
    marks: 5
    function: gameStatus
    rules:
      - id: status-lost
        title: a game is lost just when a mine is open
        marks: 2
        before: *midGame
        generate: 80
      - id: status-won
        title: a game is won just when every safe cell is open
        marks: 3
        hint: The flags do not matter.
        before: [{ build: nearlyWon, inputs: { board: out, spare: 0..2 } }]
        generate: 80

  - id: printBoard
    title: printBoard
    marks: 6
    function: printBoard
    rules:
      - id: print-playing
        title: it shows what the player may see
        marks: 4
        before: *midGame
        inputs: { showMines: false }
        generate: 80
      - id: print-mines
        title: at the end it shows the mines and the wrong flags
        marks: 2
        before: *midGame
        inputs: { showMines: true }
        generate: 60

  - id: findHint
    title: findHint
    marks: 4
    function: findHint
    rules:
      - id: hint-first
        title: it finds the first cell that the flags show to be safe, if there is one
        marks: 4
        before: *midGame
        inputs: { hintRow: out, hintCol: out }
        generate: 150

  - id: encodeMines
    title: encodeMines
    marks: 4
    function: encodeMines
    rules:
      - id: encode-runs
        title: it writes the mines and the runs between them
        marks: 4
        hint: A run can have two digits.
        before: [*start, *mines]
        inputs: { text: { capacity: MAX_ROWS * (MAX_COLS + 1) } }
        generate: 100

  - id: parseMove
    title: parseMove
    marks: 4
    function: parseMove
    rules:
      - id: parse-good
        title: it reads a move in either letter case
        marks: 3
        inputs:
          text: ["o {a..l}{1..12}", "f {A..L}{1..12}", "C {a..l}{1..12}", "  O   {A..L}{1..12} ", "c  {A..L}{1..12}  "]
          move: out
        generate: 100
      - id: parse-bad
        title: it refuses anything else
        marks: 1
        inputs:
          text:
            - "{a..z} {a..z}{0..20}"
            - "o{a..l}{1..12}"
            - "f {a..l}{1..12}{a..z}"
            - "o {a..l}{0..14}"
            - { length: 0..6, alphabet: "ofa1 " }
          move: out
        compare: [value]
        requires: [parse-good]
        generate: 120

  - id: addScore
    title: addScore
    marks: 4
    function: addScore
    rules:
      - id: score-in-order
        title: a time goes in after those that are no slower
        marks: 3
        inputs:
          count: 0..TOP_SCORES - 1
          table: &table
            length: count
            capacity: TOP_SCORES
            sorted: seconds
            each: { fields: { name: { length: 2..8, alphabet: a-z }, seconds: 20..45 } }
          name: { length: 2..16, alphabet: a-z }
          seconds: 15..50
        up_to: { table: result }
        generate: 100
      - id: score-full
        title: a full table loses its slowest time
        marks: 1
        inputs: { count: TOP_SCORES, table: *table, name: { length: 2..8, alphabet: a-z }, seconds: 15..55 }
        requires: [score-in-order]
        generate: 50
