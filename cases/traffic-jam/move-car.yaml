# Where the car goes is judged apart from what MoveCar returns, wherever the two can differ.

- id: move-left
  title: a horizontal car slides left as far as it can
  marks: 0.75
  hint: Keep going while the cell to its left is SPACE. Clear the cells that it leaves.
  inputs: move-left
  compare: [road]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 5, 2); MoveCar(A)

- id: move-right
  title: a horizontal car that cannot go left slides right
  marks: 0.75
  hint: Keep going while the cell to its right is SPACE. Clear the cells that it leaves.
  inputs: move-right
  compare: [road]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 2); MoveCar(A)

- id: move-up
  title: a vertical car slides up as far as it can
  marks: 0.75
  hint: A car is vertical when c0 equals c1. Keep going while the cell above it is SPACE.
  inputs: move-up
  compare: [road]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(5, 1, -2); MoveCar(A)

- id: move-down
  title: a vertical car that cannot go up slides down
  marks: 0.75
  hint: Keep going while the cell below it is SPACE. Clear the cells that it leaves.
  inputs: move-down
  compare: [road]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, -2); MoveCar(A)
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(3, 4, -3); MoveCar(B); MoveCar(B)
      expect:
        returns: 0
        road: |
          ########
          #      #
          #      #
          #AA    O
          #   B  #
          #   B  #
          #   B  #
          ########

- id: move-left-or-up-first
  title: a car with room at both ends goes left or up
  marks: 0.75
  hint: Try left or up first. Go right or down only if the car could not move that way at all.
  inputs: move-either-way
  compare: [road]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(3, 4, -3); MoveCar(B)
      expect:
        returns: 0
        road: |
          ########
          #   B  #
          #   B  #
          #AA B  O
          #      #
          #      #
          #      #
          ########

- id: move-stops-at-car
  title: a moving car stops when it meets another
  marks: 1
  hint: Anything that is not SPACE stops a car, not only a wall.
  inputs: move-to-car
  compare: [road]
  generate: 60
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 2); AddCar(1, 5, -2); MoveCar(A)

- id: blocked-car
  title: a car that is blocked at both ends stays where it is
  marks: 1
  hint: Find out whether the car can move at all before you clear its cells or start a loop.
  inputs: move-blocked
  # What it returns at the exit is the business of stuck-at-exit and its neighbours.
  compare: [road, value-clear-of-exit]
  generate: 40
  requires: [move-left, move-right, move-up, move-down]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); MoveCar(A)
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, -6); MoveCar(A)

- id: move-again
  title: earlier moves make no difference to a later one
  marks: 0.25
  hint: Work each move out afresh from the road and the four coordinates.
  inputs: move-again
  compare: [road]
  generate: 30

- id: exit-south-or-east
  title: a car that reaches an exit on side S or E stops there and returns 1
  marks: 0.5
  hint: After moving right or down, look at the one cell just beyond the car's end. The car stays inside the walls.
  inputs: move-to-south-east-exit
  compare: [road, value]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); MoveCar(A)
      expect:
        returns: 1
        road: |
          ########
          #      #
          #      #
          #    AAO
          #      #
          #      #
          #      #
          ########
    - calls: InitialiseRoad(S, 6); AddCar(1, 6, -2); MoveCar(A)
    - calls: InitialiseRoad(S, 6); AddCar(2, 6, -3); AddCar(4, 14, -2); AddCar(5, 3, 9); MoveCar(B); MoveCar(C); MoveCar(C); MoveCar(A); MoveCar(A)
      size: 7x18
      expect: { returns: 1 }

- id: exit-north-or-west
  title: a car that reaches an exit on side N or W stops there and returns 1
  marks: 0.5
  hint: The exit can be on any side. After moving left or up, look at the one cell just before the car's start.
  inputs: move-to-north-west-exit
  compare: [road, value]
  generate: 30
  cases:
    - calls: InitialiseRoad(W, 3); AddCar(3, 5, 2); MoveCar(A)
    - calls: InitialiseRoad(N, 3); AddCar(5, 3, -2); MoveCar(A)

- id: backs-away
  title: a car at the exit with room behind it backs away and returns 0
  marks: 0.5
  hint: The exit blocks a car just as a wall does. Move the car first, and only then ask whether it drove up to the exit.
  inputs: move-from-exit
  compare: [road, value]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 4, 3); MoveCar(A)
    - calls: InitialiseRoad(S, 3); AddCar(4, 3, -3); MoveCar(A)
    - calls: InitialiseRoad(W, 3); AddCar(3, 1, 3); MoveCar(A)
    - calls: InitialiseRoad(N, 3); AddCar(1, 3, -3); MoveCar(A)

- id: returns-zero
  title: an ordinary move returns 0
  marks: 0.5
  hint: Return 1 only when the car has driven up to the exit, and 0 in every other case.
  inputs: move-ordinary
  compare: [value]
  generate: 40
  requires: [move-left, move-right, move-up, move-down]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(3, 4, -3); MoveCar(B)

- id: beside-exit
  title: a car that stops sideways beside the exit returns 0
  marks: 0.5
  hint: Look for the exit only in the direction in which the car travelled.
  inputs: move-beside-exit
  compare: [value]
  generate: 30
  requires: [returns-zero]
  cases:
    - calls: InitialiseRoad(E, 6); AddCar(1, 6, -2); MoveCar(A)

- id: other-car-at-exit
  title: another car at the exit does not make this move a win
  marks: 0.5
  hint: Only the car that has just moved can win. Look at the cell in front of that car.
  inputs: move-other-at-exit
  compare: [value]
  generate: 40
  requires: [returns-zero]
  cases:
    - calls: InitialiseRoad(E, 5); AddCar(5, 2, 3); AddCar(5, 5, 2); MoveCar(A)

- id: stuck-at-exit
  title: a car that is at the exit and cannot move returns 0
  marks: 0.5
  hint: A car wins by travelling to the exit. If it did not move at all, return 0.
  inputs: move-stuck-at-exit
  compare: [value]
  generate: 20
  requires: [returns-zero]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 6); MoveCar(A)
    - calls: InitialiseRoad(S, 3); AddCar(1, 3, -6); MoveCar(A)
    - calls: InitialiseRoad(W, 3); AddCar(3, 1, 6); MoveCar(A)
    - calls: InitialiseRoad(N, 3); AddCar(1, 3, -6); MoveCar(A)

- id: move-many-cars
  title: among many cars, up to Z, each moves and blocks like any other
  marks: 0.25
  hint: The 15th car is drawn as O, but it is not the exit. Compare cells with EXIT, not with 'O'.
  inputs: move-crowded
  compare: [road, value]
  generate: 60

- id: move-without-printing
  title: a car moves even if the road has not been printed
  marks: 0.25
  hint: MoveCar must work on the road as InitialiseRoad and AddCar leave it, with SPACE, WALL and EXIT in its cells.
  inputs: move-unprinted
  compare: [road]
  generate: 12
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 2); MoveCar(A)
    - calls: InitialiseRoad(E, 3); AddCar(1, 5, 2); MoveCar(A)
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, -2); MoveCar(A)
    - calls: InitialiseRoad(E, 3); AddCar(5, 1, -2); MoveCar(A)
