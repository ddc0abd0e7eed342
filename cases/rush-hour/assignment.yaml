# Rush Hour: the tasks and their marks. Each task's rules are in a file of their own.
# To change anything, copy this folder and pass the copy to --assignment.
format: 1
engine: rush-hour
title: Rush Hour
file: rushhour.c
marks: 100

# With false, a file that does not compile earns nothing at all.
partial_credit: true

tasks:
  - { id: basics, title: Basics, marks: 10, source: basics.yaml }
  - { id: createPuzzle, title: createPuzzle, marks: 15, function: createPuzzle, rules: create-puzzle.yaml }
  - { id: printPuzzle, title: printPuzzle, marks: 10, function: printPuzzle, rules: print-puzzle.yaml }
  - { id: findCarPos, title: findCarPos, marks: 15, function: findCarPos, rules: find-car-pos.yaml }
  - { id: moveCar, title: moveCar, marks: 30, function: moveCar, rules: move-car.yaml }
  - { id: hasSolvedPuzzle, title: hasSolvedPuzzle, marks: 5, function: hasSolvedPuzzle, rules: has-solved-puzzle.yaml }
  - { id: game, title: Game, marks: 15, function: main, rules: game.yaml }

# `roadtest rules` prints these for the class. They change no mark by themselves.
rulings:
  - question: When is the puzzle solved?
    answer: When car 0 is in the exit hole. What you answer when it is just short of the hole is not scored, and no game stops there.
  - question: Which words must the step line and the prompts use?
    answer: Any. Only the message for a missing file is fixed. The step line and the last message must hold the right number.
  - question: Are the car and the step typed on one line or on two?
    answer: Whichever your program reads.
  - question: May my game ask for anything else?
    answer: >
      It may wait for Enter before it starts, and for a key when it has ended. In between, every move is a car and a step,
      with blanks between them, and both are asked for again after an invalid move. It plays one game.
  - question: What if moveCar calls my findCarPos, and that is wrong?
    answer: Each function runs with your own helpers, so moveCar fails with it. So does the game.
  - question: Which compiler warnings cost marks?
    answer: >
      An unused variable, a missing or mismatched return, a function that is used before it is declared, a declaration
      with no type, and a pointer mixed up with an integer or with another kind of pointer. Others are only notes,
      such as those about the arguments of printf and scanf.
  - question: "Are const globals, enums and #defines global variables?"
    answer: No, and neither is a static variable inside a function.
  - question: What about car numbers such as 10, -2 or -13?
    answer: There is no such car.
  - question: What is not judged?
    answer: The bytes after a row's terminating null, and the row and column when findCarPos returns false.
  - question: Can a puzzle file have Windows line ends?
    answer: Your code always reads plain \n, as it does on Windows.
