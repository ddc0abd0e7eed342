/*
 * Traffic Jam
 *
 * Name:
 * Student ID:
 *
 * Write the six functions below. Keep their names and parameters as they are, and add as many
 * helper functions as you like. To see your marks so far, run
 *
 *     roadtest check traffic_simulation.c
 *
 * The (void) lines only keep the compiler quiet about unused parameters. Delete them as you go.
 */
#define _CRT_SECURE_NO_WARNINGS
#include <ctype.h>
#include <stdio.h>

/* Task 7: everything must still work when these two numbers change. */
#define NUM_ROWS 8
#define NUM_COLS 8

/* What a cell can hold. Any other number is a car, and you choose which number is which car. */
#define SPACE 0
#define WALL -1
#define EXIT -2

/*
 * Task 1. Fill the road: WALL round the border and SPACE inside. Then put one EXIT on side 'N',
 * 'E', 'S' or 'W', in row or column pos. The array holds junk when you get it.
 */
void InitialiseRoad(int road[NUM_ROWS][NUM_COLS], char side, int pos)
{
    (void)road; (void)side; (void)pos;
}

/*
 * Task 2. Draw the road: '#' for a wall, ' ' for a space, 'O' for the exit and a letter for each
 * car. End each row with "\n", and print nothing else.
 */
void PrintRoad(int road[NUM_ROWS][NUM_COLS])
{
    (void)road;
}

/* Task 3. Return how much of the area inside the walls is covered by cars, from 0 to 100. */
double PercentUsed(int road[NUM_ROWS][NUM_COLS])
{
    (void)road;
    return 0.0;
}

/*
 * Task 4. Add a car whose top or left cell is (row, col). A size of 3 is three cells to the
 * right, and -3 is three cells down. The first car is A, the next B, and so on up to Z. If any
 * of its cells would be on a car, a wall or the exit, or outside the grid, change nothing.
 */
void AddCar(int road[NUM_ROWS][NUM_COLS], int row, int col, int size)
{
    (void)road; (void)row; (void)col; (void)size;
}

/*
 * Task 5. Find the car with the letter move. Store its top or left cell through the first two
 * pointers, and its bottom or right cell through the other two.
 */
void FindCar(int road[NUM_ROWS][NUM_COLS], char move, int *rowStart, int *colStart, int *rowEnd, int *colEnd)
{
    (void)road; (void)move; (void)rowStart; (void)colStart; (void)rowEnd; (void)colEnd;
}

/*
 * Task 6. Slide the car that covers (r0, c0) to (r1, c1) as far as it will go: left or up if
 * there is room, otherwise right or down. It stays inside the walls. Return 1 if it drove up to
 * the exit, and 0 otherwise.
 */
int MoveCar(int road[NUM_ROWS][NUM_COLS], int r0, int c0, int r1, int c1)
{
    (void)road; (void)r0; (void)c0; (void)r1; (void)c1;
    return 0;
}

/* A game to try your functions with. It is not marked, so change it as you please. */
int main(void)
{
    int road[NUM_ROWS][NUM_COLS] = {{0}};
    int moves = 0;
    char car;

    InitialiseRoad(road, 'E', 3);
    AddCar(road, 3, 1, 2);
    AddCar(road, 2, 4, -3);
    AddCar(road, 5, 3, 3);
    AddCar(road, 1, 2, 3);

    for (;;) {
        int r0 = -1, c0 = -1, r1 = -1, c1 = -1;

        PrintRoad(road);
        printf("Cars cover %.1f%% of the road. Get A to the exit.\n", PercentUsed(road));
        printf("Which car moves (A to D, or Q to quit)? ");
        if (scanf(" %c", &car) != 1 || toupper((unsigned char)car) == 'Q') {
            printf("\nGoodbye.\n");
            return 0;
        }
        car = (char)toupper((unsigned char)car);
        if (car >= 'A' && car <= 'D') {
            FindCar(road, car, &r0, &c0, &r1, &c1);
        }
        if (r0 < 0) {
            printf("Car %c was not found.\n", car);
            continue;
        }
        moves++;
        if (MoveCar(road, r0, c0, r1, c1)) {
            PrintRoad(road);
            printf("You got out in %d moves.\n", moves);
            return 0;
        }
    }
}
