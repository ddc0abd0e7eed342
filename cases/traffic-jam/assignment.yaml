# Traffic Jam: the tasks and their marks. Each task's rules are in a file of their own.
# To change anything, copy this folder and pass the copy to --assignment.
format: 1
engine: traffic-jam
title: Traffic Jam
file: traffic_simulation.c
marks: 70
size: 8x8

# With false, a file that does not compile earns nothing at all.
partial_credit: true

tasks:
  - { id: task1, title: InitialiseRoad, marks: 10, function: InitialiseRoad, rules: initialise-road.yaml }
  - { id: task2, title: PrintRoad, marks: 10, function: PrintRoad, rules: print-road.yaml }
  - { id: task3, title: PercentUsed, marks: 10, function: PercentUsed, rules: percent-used.yaml }
  - { id: task4, title: AddCar, marks: 10, function: AddCar, rules: add-car.yaml }
  - { id: task5, title: FindCar, marks: 10, function: FindCar, rules: find-car.yaml }
  - { id: task6, title: MoveCar, marks: 10, function: MoveCar, rules: move-car.yaml }
  - id: task7
    title: Other sizes
    marks: 10
    repeats: [task1, task2, task3, task4, task5, task6]
    sizes:
      - { size: 7x18, generate_percent: 20 }
      - { size: 18x7, generate_percent: 20 }
      - { size: 5x6, generate_percent: 15 }
      # A large grid costs the most time and finds the fewest new faults.
      - { size: 19x30, generate_percent: 4 }

# Rules about the source. What they find is shown, and costs nothing.
notes: source-notes.yaml

# `roadtest rules` prints these for the class. They change no mark by themselves.
rulings:
  - question: Which integer stands for a car?
    answer: That is your choice, and any choice that works scores the same. SPACE, WALL and EXIT are fixed.
  - question: What does the road hold before InitialiseRoad?
    answer: Junk, as any new local array does. So do the four outputs of FindCar.
  - question: How exact must PercentUsed be?
    answer: Within 0.0001, so float arithmetic is good enough.
  - question: What if AddCar is asked to start a car outside the array, such as at row 1, column 9?
    answer: The car is not added.
  - question: What if a car is far longer than the grid, such as 200 cells?
    answer: It is not added. That is one small rule of its own.
  - question: What if my program has room for only so many cars?
    answer: That costs each function's rule about many cars. Such a rule fails only where the number of cars or a late letter makes the difference.
  - question: The 15th car is drawn as O, like the exit. Is it special?
    answer: No. It must behave like any other car.
  - question: What if a car faces the exit and has room behind it?
    answer: It backs away, and MoveCar returns 0.
  - question: What if a car faces the exit and cannot move either way?
    answer: The road stays as it is, and MoveCar returns 0, because the car did not travel.
  - question: What if a car stops sideways beside the exit, or another car is at the exit?
    answer: MoveCar returns 0.
  - question: May PrintRoad, PercentUsed or FindCar change the road?
    answer: No. That costs one rule of its task. A MoveCar that works only after PrintRoad has run also loses one rule.
  - question: What if a function ends without returning its value?
    answer: That call fails, whatever value your compiler happens to give.
  - question: What if I read a variable that I never gave a value?
    answer: It holds junk, which differs from scenario to scenario. Each rule whose answer that changes fails.
  - question: May a function wait, or write a log file?
    answer: Yes. A wait ends at once, and a file that you write is kept in memory until the scenario ends.
  - question: May a function other than PrintRoad print?
    answer: It costs no marks, but you get a note.
  - question: May I count the cars in a global or static variable?
    answer: Yes. Every scenario starts a fresh program and builds one road.
  - question: What if my code reads or writes outside an array?
    answer: A write fails the scenario. A read beside the road costs nothing if the answer is right whatever lies there.
  - question: Do my name, my comments, warnings or global variables count?
    answer: No. You get a note about each, which costs nothing.
  - question: What is never tested?
    answer: Cars of size 0 or 1 or longer than 999, more than 26 cars, an exit in a corner, and FindCar for a car that is not there.
  - question: What if I upload both project2.c and traffic_simulation.c?
    answer: traffic_simulation.c is marked, unless the other file has more of the required functions. The report says which.
