- id: percent-cars
  title: the result is the percentage of the inside that cars cover
  marks: 4
  hint: >
    Count the cells that hold a car, starting from 0, and divide by the number of cells inside the
    walls. Dividing one int by another drops the fraction, so multiply by 100.0 first.
  inputs: percent-cars
  # Forgives a lost fraction, which is the next rule's business.
  compare: [rough-value]
  generate: 40
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); AddCar(5, 3, 3); AddCar(6, 3, 3); PercentUsed()
      expect: { returns: 25.000000 }
    - calls: InitialiseRoad(W, 1); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); AddCar(5, 1, 6); AddCar(6, 1, 6); PercentUsed()
      expect: { returns: 100 }

- id: percent-fraction
  title: the result keeps its fraction
  marks: 2
  hint: Dividing one int by another drops the fraction. Use 100.0, and keep the result in a double.
  inputs: percent-cars
  compare: [value]
  generate: 30
  requires: [percent-cars]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); AddCar(2, 4, -4); PercentUsed()
      expect: { returns: 16.666667 }
    - calls: InitialiseRoad(E, 3); AddCar(1, 1, 6); AddCar(2, 1, 6); AddCar(3, 1, 6); AddCar(4, 1, 6); PercentUsed()
      expect: { returns: 66.666667 }

- id: percent-empty
  title: an empty road is 0 percent used
  marks: 1
  hint: Walls and the exit are not cars.
  inputs: percent-empty
  compare: [value]
  generate: 12
  requires: [percent-cars]
  cases:
    - calls: InitialiseRoad(S, 2); PercentUsed()
      expect: { returns: 0.000000 }

- id: percent-many-cars
  title: many cars all count, up to Z
  marks: 1
  hint: A road can hold up to 26 cars, and the 15th, O, is not the exit.
  inputs: percent-crowded
  compare: [rough-value]
  generate: 30
  requires: [percent-cars]
  cases:
    # Car Z is long, so that leaving it out loses more than a fraction.
    - size: 7x18
      calls: >
        InitialiseRoad(E, 3);
        AddCar(1, 1, 2); AddCar(1, 3, 2); AddCar(1, 5, 2); AddCar(1, 7, 2); AddCar(1, 9, 2);
        AddCar(1, 11, 2); AddCar(1, 13, 2); AddCar(1, 15, 2); AddCar(2, 1, 2); AddCar(2, 3, 2);
        AddCar(2, 5, 2); AddCar(2, 7, 2); AddCar(2, 9, 2); AddCar(2, 11, 2); AddCar(2, 13, 2);
        AddCar(2, 15, 2); AddCar(3, 1, 2); AddCar(3, 3, 2); AddCar(3, 5, 2); AddCar(3, 7, 2);
        AddCar(3, 9, 2); AddCar(3, 11, 2); AddCar(3, 13, 2); AddCar(3, 15, 2); AddCar(4, 1, 2);
        AddCar(5, 1, 16); PercentUsed()

- id: percent-again
  title: an earlier call makes no difference to a later one
  marks: 1
  hint: A global or static variable keeps its value from the last call. Start the count from 0 each time.
  inputs: percent-again
  compare: [rough-value]
  generate: 12
  requires: [percent-cars]
  cases:
    - calls: InitialiseRoad(E, 3); AddCar(3, 1, 2); PercentUsed(); AddCar(2, 4, -4); PercentUsed()

- id: percent-keeps-road
  title: measuring leaves the road as it is
  marks: 1
  hint: Check for = where you meant ==.
  inputs: percent-cars
  compare: [road]
  generate: 16
  requires: [percent-cars]
