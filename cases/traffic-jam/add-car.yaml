# `cells` compares where the cars are. `road` also compares their letters.

- id: add-horizontal
  title: a positive size adds a horizontal car
  marks: 1.5
  hint: The car starts at (row, col) and covers size cells to the right, so its last column is col + size - 1.
  inputs: add-horizontal
  compare: [cells]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 2, 3)

- id: add-vertical
  title: a negative size adds a vertical car
  marks: 1.5
  hint: A size of -3 means 3 cells downwards from (row, col). A loop that runs while i < size never starts when size is negative.
  inputs: add-vertical
  compare: [cells]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(2, 4, -3)

- id: add-touching
  title: a car that only touches a wall or another car is added
  marks: 1
  hint: Only the cells that the car covers need to be free. Check < against <= in your tests.
  inputs: add-touching
  compare: [cells]
  generate: 70
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2)
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6)
    - calls: InitialiseRoad(E, 3); AddCar(1, 6, -6)
    - calls: InitialiseRoad(E, 3); AddCar(6, 5, 2)
    - calls: InitialiseRoad(E, 3); AddCar(5, 1, -2)
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6)
      expect:
        road: |
          ########
          #AAAAAA#
          #BBBBBB#
          #CCCCCCO
          #DDDDDD#
          #      #
          #      #
          ########
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3); AddCar(6, 3, 3)
      expect:
        road: |
          ########
          #      #
          #   B  #
          #AA B  O
          #   B  #
          #   B  #
          #  CCC #
          ########

- id: add-letters
  title: cars get the letters A, B, C in the order they are added
  marks: 1
  hint: The new car's letter is one after the highest letter anywhere on the road, or A if there is no car yet.
  inputs: add-next
  compare: [road]
  generate: 70
  requires: [add-horizontal, add-vertical]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4)
    # The latest car lies along each wall in turn, where a search for it may stop short.
    - calls: InitialiseRoad(E, 3); AddCar(1, 3, 2); AddCar(3, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(6, 3, 2); AddCar(3, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, -2); AddCar(3, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(3, 6, -2); AddCar(3, 3, 2)

- id: add-many-cars
  title: a road takes many cars, with letters up to Z
  marks: 0.5
  hint: A road can hold up to 26 cars, and the 15th, O, is a car like any other.
  inputs: add-crowded
  compare: [road]
  generate: 40
  requires: [add-letters]

- id: add-after-refusal
  title: a car that was not added uses up no letter
  marks: 0.5
  hint: If you count the cars, count one only once you know that it fits.
  inputs: add-after-refusal
  compare: [road]
  generate: 30
  requires: [add-letters]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(2, 4, -3); AddCar(3, 3, 3); AddCar(5, 2, 2)

- id: add-overlap
  title: a car that would overlap another is not added
  marks: 1.5
  hint: Check every cell that the car would cover before you change any of them.
  inputs: add-on-car
  compare: [road]
  generate: 70
  requires: [add-horizontal, add-vertical]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3)

- id: add-wall
  title: a car that would cover a wall is not added
  marks: 0.75
  hint: Every cell must be SPACE, the first and the last included. Check them all before you change any.
  inputs: add-on-wall
  compare: [road]
  generate: 70
  requires: [add-horizontal, add-vertical]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 6, 2)
    - calls: InitialiseRoad(E, 3); AddCar(6, 1, -2)
    - calls: InitialiseRoad(E, 3); AddCar(1, 0, 2)
    - calls: InitialiseRoad(E, 3); AddCar(0, 1, -2)
    - calls: InitialiseRoad(E, 3); AddCar(5, 1, -5)

- id: add-long
  title: a car that is far longer than the grid is not added
  marks: 0.25
  hint: A size can be any number. Stop at the first cell that is not free, and keep no list of the cells.
  inputs: add-long
  compare: [road]
  generate: 6
  requires: [add-horizontal, add-vertical]

- id: add-exit
  title: a car that would cover the exit is not added
  marks: 0.5
  hint: The exit is not a free cell. Only SPACE is.
  inputs: add-on-exit
  compare: [road]
  generate: 30
  requires: [add-horizontal, add-vertical]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 6, 2)
    - calls: InitialiseRoad(W, 3); AddCar(3, 0, 2)
    - calls: InitialiseRoad(S, 3); AddCar(6, 3, -2)
    - calls: InitialiseRoad(N, 3); AddCar(0, 3, -2)

- id: add-outside
  title: a car that starts outside the grid is not added
  marks: 1
  hint: >
    C does not check array indexes: a column that is too large lands in the next row. Check that
    the row and the column are inside the grid before you look at the road.
  inputs: add-outside
  compare: [road]
  generate: 80
  requires: [add-horizontal, add-vertical]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 9, 2)
    - calls: InitialiseRoad(E, 3); AddCar(2, -3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(1, 9, -2)
    - calls: InitialiseRoad(E, 3); AddCar(2, -3, -2)
    - calls: InitialiseRoad(E, 3); AddCar(8, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(8, 3, -2)
    - calls: InitialiseRoad(E, 3); AddCar(9, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(7, 8, -2)
    - calls: InitialiseRoad(E, 3); AddCar(-1, 3, 2)
    - calls: InitialiseRoad(E, 3); AddCar(-2, 3, -2)
