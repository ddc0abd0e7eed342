# A second argument of createPuzzle sets totalSteps.

- id: print-rows
  title: the 8 rows are printed, one a line
  marks: 5
  hint: Each row is a string with no line end of its own, so print it with "%s\n".
  inputs: print-any
  compare: [rows]
  generate: 24
  cases:
    - calls: createPuzzle(puzzles/slides.txt); printPuzzle()

- id: print-layout
  title: the rows come first, with no extra spaces or empty lines between them
  marks: 1
  hint: Print exactly one "\n" after each row, and the step count after all of them.
  inputs: print-any
  compare: [layout]
  generate: 6
  requires: [print-rows]
  cases:
    - calls: createPuzzle(puzzles/slides.txt, 17); printPuzzle()

- id: print-steps
  title: the step count follows the rows
  marks: 4
  hint: Print rh.totalSteps with %d after the grid.
  inputs: print-any
  compare: [step-line]
  # To require exact words, add a line such as this one:
  # wording: "Steps: {steps}"
  generate: 20
  cases:
    - calls: createPuzzle(puzzles/slides.txt, 17); printPuzzle()
    - calls: createPuzzle(puzzles/slides.txt); printPuzzle()
