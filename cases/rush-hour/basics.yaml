- id: details
  title: a comment at the top gives your name or student id
  marks: 1
  hint: Fill in the comment at the top of the file.
  check: details

- id: comments
  title: comments explain the code
  marks: 1
  hint: Say in a few words what each of the harder parts is for.
  check: comments
  at_least: 2

- id: compiles
  title: the whole file compiles
  marks: 1.5
  check: errors

- id: warnings
  title: the compiler gives no warnings
  marks: 1.5
  hint: "Each of these points at a real slip, such as a variable that you no longer need or a missing #include."
  check: warnings

- id: prototypes
  title: the required prototypes are unchanged
  marks: 1
  hint: Keep the return type, the parameters' types and each const as they were given.
  check: prototypes

- id: globals
  title: there are no global variables
  marks: 2
  hint: "Declare it inside a function, and pass it to the others. Use const or #define for a value that never changes."
  check: globals

- id: no-reading
  title: no required function reads from the keyboard
  marks: 1
  hint: Leave reading input to main. Reading the puzzle file is fine.
  check: calls
  forbid: [reading]
  in: [createPuzzle, printPuzzle, findCarPos, moveCar, hasSolvedPuzzle]

- id: no-printing
  title: findCarPos, moveCar and hasSolvedPuzzle print nothing
  marks: 1
  hint: Return true or false, and let main do the talking. Remove any printf that you added for debugging.
  check: calls
  forbid: [printing]
  in: [findCarPos, moveCar, hasSolvedPuzzle]
