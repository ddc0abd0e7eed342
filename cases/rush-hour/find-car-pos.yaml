- id: find-horizontal
  title: a horizontal car's leftmost tile is found
  marks: 4
  hint: The grid holds characters, so look for '0' + car. Stop at the first match, and store it through the pointers, as in *row = i.
  inputs: find-horizontal
  compare: [position]
  generate: 70
  cases:
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(0)
      expect: { position: "(3, 2)" }
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(7)
      expect: { position: "(6, 3)" }
    - calls: createPuzzle(puzzles/clear-road.txt); moveCar(0, 5); findCarPos(0)

- id: find-vertical
  title: a vertical car's topmost tile is found
  marks: 4
  hint: Search row by row from the top, and stop at the first match.
  inputs: find-vertical
  compare: [position]
  generate: 70
  cases:
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(4)
      expect: { position: "(2, 4)" }

- id: find-returns-true
  title: it returns true for a car that is there
  marks: 3
  hint: Return true as soon as you have stored the position.
  inputs: find-present
  compare: [value]
  generate: 60
  requires: [find-horizontal, find-vertical]

- id: find-absent
  title: it returns false for a car that is not there
  marks: 3
  hint: Return false only after the whole grid has been searched. Its rows are 0 to 7.
  inputs: find-absent
  compare: [value]
  generate: 30
  requires: [find-horizontal, find-vertical]
  cases:
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(8)
    # 56 is '8', and lies where a ninth row would.
    - calls: createPuzzle(puzzles/slides.txt, 56); findCarPos(8)

- id: find-not-a-digit
  title: a number outside 0 to 9 is no car
  marks: 1
  hint: "'0' + car is '.' for -2 and '#' for -13. Check that car is from 0 to 9 first."
  inputs: find-not-a-digit
  compare: [value]
  generate: 20
  requires: [find-absent]
  cases:
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(-2)
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(-13)
    - calls: createPuzzle(puzzles/slides.txt); findCarPos(10)
