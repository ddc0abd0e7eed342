# A case's moves are typed. If they do not win, the shortest way to win is typed after them.
# A rule about a prompt, a complaint or the congratulations can require exact words with `wording`.

- id: game-start
  title: it reads the name of a file, and prints that puzzle
  marks: 1.5
  hint: Read the name with scanf, pass that name to createPuzzle, and then call printPuzzle.
  inputs: game-valid-moves
  compare: [first-board]
  generate: 2
  cases:
    - calls: createPuzzle(puzzles/easy.txt); main()

- id: game-prompt
  title: it asks for the name first
  marks: 0.5
  hint: Print a question before you read the name.
  inputs: game-valid-moves
  compare: [prompt]
  requires: [game-start]
  cases:
    - calls: createPuzzle(puzzles/easy.txt); main()

- id: game-boards
  title: it prints the puzzle after each valid move
  marks: 4
  hint: In a loop, read a car and a step (scanf needs an & before each), call moveCar, and call printPuzzle if that returned true.
  inputs: game-valid-moves
  compare: [boards]
  generate: 6
  requires: [game-start]
  cases:
    - calls: createPuzzle(puzzles/slides.txt); main()
      expect: { steps: 17 }

- id: game-invalid
  title: it answers an invalid move with a complaint and no puzzle, and goes on
  marks: 4
  hint: If moveCar returns false, say that the move is invalid and ask again.
  inputs: game-invalid-moves
  compare: [complaint, boards]
  generate: 10
  requires: [game-boards]
  cases:
    - calls: createPuzzle(puzzles/easy.txt); moveCar(0, 2); moveCar(7, 1); moveCar(1, 0); moveCar(2, 6); main()

- id: game-ends
  title: after the winning move it prints the puzzle and congratulations, and ends
  marks: 2
  hint: Loop while hasSolvedPuzzle is false, and print your message after the loop.
  inputs: game-valid-moves
  compare: [congratulations, ending]
  generate: 4
  requires: [game-boards]
  cases:
    - calls: createPuzzle(puzzles/ten-cars.txt); main()

- id: game-total
  title: its last message gives the total steps
  marks: 2
  hint: Print the puzzle's totalSteps. It counts the tiles of valid moves, not the number of moves.
  inputs: game-invalid-moves
  compare: [total]
  generate: 6
  requires: [game-boards]

- id: game-long-path
  title: the file's name can be 498 characters long
  marks: 1
  hint: The array for the name needs at least 499 characters, or 500 with fgets.
  inputs: game-long-path
  compare: [first-board, boards]
  requires: [game-boards]
  cases:
    - calls: createPuzzle(puzzles/easy.txt); main()
