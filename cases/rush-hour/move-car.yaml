- id: move-right
  title: a positive step moves a horizontal car right
  marks: 3
  hint: A car is 2 or 3 tiles long. Clear its old tiles to '.' before you write its new ones, as the two can overlap.
  inputs: move-right
  compare: [tiles, row-ends]
  generate: 60
  cases:
    - calls: createPuzzle(puzzles/slides.txt); moveCar(1, 1)
      expect:
        returns: "true"
        steps: 1
        puzzle: |
          ########
          #.11..2#
          #3..4.2#
          #3004.2.
          #3..4..#
          #5...66#
          #5.777.#
          ########
    - calls: createPuzzle(puzzles/slides.txt); moveCar(7, 1)
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 4)

- id: move-left
  title: a negative step moves a horizontal car left
  marks: 3
  hint: Going left, the tiles that must be free are the ones before the car's first tile.
  inputs: move-left
  compare: [tiles, row-ends]
  generate: 60
  cases:
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(2, -4)

- id: move-down
  title: a positive step moves a vertical car down
  marks: 3
  hint: A car is vertical if the tile below its first one is its own too. Going down, the tiles after its last one must be free.
  inputs: move-down
  compare: [tiles, row-ends]
  generate: 60
  cases:
    - calls: createPuzzle(puzzles/easy.txt); moveCar(1, 3)

- id: move-up
  title: a negative step moves a vertical car up
  marks: 3
  hint: Going up, the tiles that must be free are the ones above the car's first tile.
  inputs: move-up
  compare: [tiles, row-ends]
  generate: 60
  cases:
    - calls: createPuzzle(puzzles/slides.txt); moveCar(4, -1)

- id: move-counts-steps
  title: a valid move adds its distance to totalSteps
  marks: 3
  hint: A step of -2 adds 2. Add to the old total, rather than replacing it.
  inputs: move-valid
  compare: [steps]
  generate: 60
  requires: &moves [move-right, move-left, move-down, move-up]

- id: move-returns-true
  title: a valid move returns true
  marks: 2
  hint: Every path that moves the car needs to end with return true.
  inputs: move-valid
  compare: [value]
  generate: 60
  requires: *moves

- id: move-into-hole
  title: car 0 can drive into the exit hole
  marks: 2
  hint: The hole is the '.' in column 7 of row 3, and car 0 may need a step of 5 to reach it.
  inputs: move-into-hole
  compare: &everything [tiles, row-ends, steps, value]
  generate: 24
  cases:
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 5)

- id: move-blocked
  title: a move onto another car is refused
  marks: 2
  hint: Check every tile that the car would newly cover before you change anything, totalSteps included.
  inputs: move-onto-car
  compare: *everything
  generate: 100
  requires: *moves
  cases:
    - calls: createPuzzle(puzzles/slides.txt); moveCar(0, 1)

- id: move-no-jumping
  title: a car cannot jump over another
  marks: 2
  hint: The whole way must be free, not only the tiles where the car ends up.
  inputs: move-over-car
  compare: *everything
  generate: 40
  requires: *moves
  cases:
    - calls: createPuzzle(puzzles/easy.txt); moveCar(0, 4)

- id: move-border
  title: a move into the border is refused
  marks: 2
  hint: Only '.' is free. Check one tile at a time and stop at the first that is not, so that you never look outside the grid.
  inputs: move-into-border
  compare: *everything
  generate: 100
  requires: *moves
  cases:
    - calls: createPuzzle(puzzles/slides.txt); moveCar(7, 2)
      expect: { returns: "false" }
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 3); moveCar(0, 3)

- id: move-zero
  title: a step of 0 is refused
  marks: 1
  hint: A loop that checks the way finds nothing wrong when step is 0, so test for that first.
  inputs: move-no-step
  compare: *everything
  generate: 16
  requires: *moves

- id: move-too-far
  title: a step of more than 5 is refused
  marks: 1
  hint: Check that step is from -5 to 5 before you use it as an index.
  inputs: move-too-far
  compare: *everything
  generate: 30
  requires: *moves
  cases:
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 6)

- id: move-absent
  title: a car that is not there cannot be moved
  marks: 1.5
  hint: Look at what findCarPos returns before you use the row and the column.
  inputs: move-absent
  compare: *everything
  generate: 30
  requires: *moves
  cases:
    - calls: createPuzzle(puzzles/slides.txt); moveCar(8, 1)

- id: move-not-a-digit
  title: a number outside 0 to 9 is no car
  marks: 0.5
  hint: "'0' + car is '.' for -2 and '#' for -13. Check that car is from 0 to 9 first."
  inputs: move-not-a-digit
  compare: *everything
  generate: 60
  requires: [move-absent]
  cases:
    - calls: createPuzzle(puzzles/easy.txt); moveCar(-2, 1)
    - calls: createPuzzle(puzzles/easy.txt); moveCar(0, 1); moveCar(-2, 1)
    - calls: createPuzzle(puzzles/slides.txt); moveCar(-2, 1)

- id: move-null
  title: a NULL puzzle is refused
  marks: 1
  hint: Check rh == NULL before anything that uses *rh or rh->.
  inputs: move-null
  compare: [value]
  requires: *moves
  cases:
    - calls: moveCar(NULL, 0, 1)
