- id: create-tiles
  title: the grid holds the file's 8 rows
  marks: 6
  hint: Open the file that fname names, and read one row into each of grid[0] to grid[7]. Each row is followed by a line end.
  inputs: create-any
  compare: [tiles]
  generate: 16
  cases:
    - calls: createPuzzle(puzzles/slides.txt)
      expect:
        puzzle: |
          ########
          #11...2#
          #3..4.2#
          #3004.2.
          #3..4..#
          #5...66#
          #5.777.#
          ########
    - calls: createPuzzle(puzzles/ten-cars.txt)

- id: create-strings
  title: each row is a string of 8 characters
  marks: 2
  hint: Put '\0' after the 8th character. fgets leaves the line end there, and reading one character at a time leaves nothing.
  inputs: create-any
  compare: [row-ends]
  requires: [create-tiles]
  cases:
    - calls: createPuzzle(puzzles/slides.txt)

- id: create-steps
  title: totalSteps starts at 0
  marks: 2
  hint: A new struct holds junk until you set each of its members.
  inputs: create-any
  compare: [steps]
  requires: [create-tiles]
  cases:
    - calls: createPuzzle(puzzles/slides.txt)

- id: create-long-path
  title: the path can be 498 characters long
  marks: 1
  hint: Pass fname straight to fopen, or copy it into an array of at least 499 characters.
  inputs: create-long-path
  compare: [tiles]
  requires: [create-tiles]
  cases:
    - calls: createPuzzle(puzzles/slides.txt)

- id: create-missing-message
  title: a file that cannot be opened gets the message
  marks: 2
  hint: fopen returns NULL if it fails. Check for that before you read, and copy the message exactly.
  inputs: create-missing
  compare: [message]
  wording: File not found! Program exit.
  requires: [create-tiles]
  cases:
    - calls: createPuzzle(missing)

- id: create-missing-exit
  title: a file that cannot be opened ends the program with exit(1)
  marks: 2
  hint: Include <stdlib.h>, and call exit(1) after the message.
  inputs: create-missing
  compare: [exit]
  requires: [create-tiles]
  cases:
    - calls: createPuzzle(missing)
