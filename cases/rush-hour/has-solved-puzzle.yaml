- id: solved
  title: it is true when car 0 is in the hole, and false while a car is in its way
  marks: 4
  hint: The hole is grid[3][7], and the grid holds the character '0', not the number 0.
  inputs: solved-or-blocked
  compare: [value]
  generate: 40
  cases:
    - calls: createPuzzle(puzzles/slides.txt); hasSolvedPuzzle()
      expect: { returns: "false" }
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 5); hasSolvedPuzzle()
      expect: { returns: "true" }

- id: solved-not-yet
  title: a clear way to the hole is not yet a win
  marks: 1
  hint: Car 0 has to drive into the hole first.
  inputs: solved-not-yet
  compare: [value]
  generate: 20
  requires: [solved]
