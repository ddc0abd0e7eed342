- id: find-horizontal
  title: a horizontal car's leftmost and rightmost cells are found
  marks: 2
  hint: Store each answer through its pointer, as in *rowStart = row. The end is the car's last cell, not the one after it.
  inputs: find-horizontal
  compare: [position]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); FindCar(A)

- id: find-vertical
  title: a vertical car's top and bottom cells are found
  marks: 2
  hint: The start is the car's top cell and the end is its bottom cell, in the same column.
  inputs: find-vertical
  compare: [position]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(2, 4, -4); FindCar(A)

- id: find-horizontal-among
  title: a horizontal car is told apart from the others
  marks: 1.5
  hint: Compare each cell with the number that stands for this car's letter. The next cell may hold a different car.
  inputs: find-horizontal-among
  compare: [position]
  generate: 40
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3); AddCar(6, 3, 3); FindCar(A)
      expect: { position: "(3, 1) - (3, 2)" }
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3); AddCar(6, 3, 3); FindCar(C)
      expect: { position: "(6, 3) - (6, 5)" }
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); FindCar(A)
      expect: { position: "(1, 1) - (1, 6)" }
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); FindCar(B)
      expect: { position: "(2, 1) - (2, 6)" }
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); FindCar(C)
      expect: { position: "(3, 1) - (3, 6)" }
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); FindCar(D)
      expect: { position: "(4, 1) - (4, 6)" }

- id: find-vertical-among
  title: a vertical car is told apart from the others
  marks: 1.5
  hint: Compare each cell with the number that stands for this car's letter. The cell beside or below it may hold a different car.
  inputs: find-vertical-among
  compare: [position]
  generate: 40
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3); AddCar(6, 3, 3); FindCar(B)
      expect: { position: "(2, 4) - (5, 4)" }

- id: find-many-cars
  title: a car is found among many, up to Z
  marks: 1
  hint: A road can hold up to 26 cars, and the 15th, O, is not the exit.
  inputs: find-crowded
  compare: [position]
  generate: 40

- id: find-again
  title: a car is found where it is now, whatever was found or moved before
  marks: 1
  hint: Look for the car on the road itself, each time. A global or static variable keeps its value from the last call.
  inputs: find-again
  compare: [position]
  generate: 16
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); FindCar(A); FindCar(B)
    - calls: InitialiseRoad(E, 3); AddCar(5, 3, 3); MoveCar(A); FindCar(A)

- id: find-keeps-road
  title: finding a car leaves the road as it is
  marks: 1
  hint: Check for = where you meant ==.
  inputs: find-any
  compare: [road]
  generate: 16
  requires: [find-horizontal, find-vertical]
