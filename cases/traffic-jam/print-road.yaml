- id: print-empty
  title: walls, spaces and the exit are drawn, one row a line
  marks: 3
  hint: Print '#' for WALL, ' ' for SPACE and a capital 'O' for EXIT, then "\n" after each row.
  inputs: print-empty
  compare: [text]
  generate: 24
  cases:
    - calls: InitialiseRoad(N, 6); PrintRoad()
      expect:
        road: |
          ######O#
          #      #
          #      #
          #      #
          #      #
          #      #
          #      #
          ########
    - calls: InitialiseRoad(S, 2); PrintRoad()
      expect:
        road: |
          ########
          #      #
          #      #
          #      #
          #      #
          #      #
          #      #
          ##O#####

- id: print-cars
  title: each car is drawn as its letter
  marks: 3
  hint: The first car is A, the second B, and so on. Turn the number that AddCar stores into that letter, and print it with %c.
  inputs: print-cars
  compare: [text]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); PrintRoad()
      expect:
        road: |
          ########
          #      #
          #   B  #
          #AA B  O
          #   B  #
          #   B  #
          #      #
          ########
    - calls: InitialiseRoad(S, 6); AddCar(2, 6, -3); AddCar(4, 14, -2); AddCar(5, 3, 9); PrintRoad()
      size: 7x18
      expect:
        road: |
          ##################
          #                #
          #     A          #
          #     A          #
          #     A       B  #
          #  CCCCCCCCC  B  #
          ######O###########

- id: print-many-cars
  title: many cars are all drawn, up to Z
  marks: 1
  hint: A road can hold up to 26 cars. The 15th is drawn as O, just like the exit.
  inputs: print-crowded
  compare: [text]
  generate: 30
  requires: [print-cars]

- id: print-spacing
  title: there are no extra spaces or empty lines
  marks: 2
  hint: Print exactly one "\n" after each row, and nothing before or after the rows.
  inputs: print-any
  compare: [spacing]
  generate: 16
  requires: [print-empty]
  cases:
    - calls: InitialiseRoad(E, 3); PrintRoad()

- id: print-keeps-road
  title: printing leaves the road as it is
  marks: 1
  hint: Choose the character in a variable of its own, rather than storing it in the road. Check for = where you meant ==.
  inputs: print-any
  compare: [road]
  generate: 16
  requires: [print-empty]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); PrintRoad()
