# To score these, give each its marks and name this file as the `source` of a task.

- { id: details, title: a comment at the top gives your name or id, check: details }
- { id: comments, title: comments explain the code, check: comments }
- { id: warnings, title: the compiler gives no warnings, check: warnings }
- { id: prototypes, title: the required prototypes are unchanged, check: prototypes }
- { id: globals, title: there are no global variables, check: globals }

- id: no-reading
  title: only main reads from the keyboard
  check: calls
  forbid: [reading]
  in: [InitialiseRoad, PrintRoad, PercentUsed, AddCar, FindCar, MoveCar]

- id: no-printing
  title: only PrintRoad and main print
  check: calls
  forbid: [printing]
  in: [InitialiseRoad, PercentUsed, AddCar, FindCar, MoveCar]
