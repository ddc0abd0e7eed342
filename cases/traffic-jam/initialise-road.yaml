- id: walls
  title: the border is all walls
  marks: 3
  hint: The border is the first and last row and the first and last column. The last row is NUM_ROWS - 1.
  inputs: any-exit
  compare: [walls]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3)
      expect:
        road: |
          ########
          #      #
          #      #
          #      O
          #      #
          #      #
          #      #
          ########

- id: spaces
  title: every cell inside the border is a space
  marks: 3
  hint: A new array holds junk, not zeros, so set every cell inside the walls to SPACE.
  inputs: any-exit
  compare: [inside]
  generate: 24
  cases:
    - calls: InitialiseRoad(E, 3)

- id: exit-north
  title: an exit on side N is in the top row, at column pos
  marks: 1
  hint: There is exactly one exit. If you place it before the walls, they may cover it again.
  inputs: north-exit
  compare: [exit]
  generate: 30
  cases:
    - calls: InitialiseRoad(N, 6)

- id: exit-east
  title: an exit on side E is in the last column, at row pos
  marks: 1
  hint: The last column is NUM_COLS - 1, and the row comes first in road[row][col].
  inputs: east-exit
  compare: [exit]
  generate: 30
  cases:
    - calls: InitialiseRoad(E, 3)

- id: exit-south
  title: an exit on side S is in the bottom row, at column pos
  marks: 1
  hint: The bottom row is NUM_ROWS - 1, and the row comes first in road[row][col].
  inputs: south-exit
  compare: [exit]
  generate: 30
  cases:
    - calls: InitialiseRoad(S, 2)

- id: exit-west
  title: an exit on side W is in the first column, at row pos
  marks: 1
  hint: The first column is 0, and the row comes first in road[row][col].
  inputs: west-exit
  compare: [exit]
  generate: 30
  cases:
    - calls: InitialiseRoad(W, 2)
