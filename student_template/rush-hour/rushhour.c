/*
 * Rush Hour
 *
 * Name:
 * Student ID:
 *
 * Write the five functions below, and then main. Keep the struct and the prototypes as they are,
 * and use no global variables. To see your marks so far, run
 *
 *     roadtest check rushhour.c
 *
 * The (void) lines only keep the compiler quiet about unused parameters. Delete them as you go.
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/*
 * Each row is a string of 8 characters: '#' is the border, '.' is empty, and '0' to '9' are cars
 * of 2 or 3 tiles. Car 0 lies along row 3, and the exit hole is at row 3, column 7.
 */
typedef struct rushhour {
    char grid[8][10];
    int totalSteps;
} RushHour;

/*
 * Read the 8 rows from the file fname, and start totalSteps at 0. If the file cannot be opened,
 * print "File not found! Program exit." and call exit(1).
 */
RushHour createPuzzle(const char *fname)
{
    RushHour rh = {{""}, 0};
    (void)fname;
    return rh;
}

/* Print the 8 rows, one a line, and then the number of steps so far. */
void printPuzzle(const RushHour rh)
{
    (void)rh;
}

/* Store the car's topmost or leftmost tile in *row and *col. Return false if there is no such car. */
bool findCarPos(const RushHour rh, int car, int *row, int *col)
{
    (void)rh; (void)car; (void)row; (void)col;
    return false;
}

/*
 * Move a car by step tiles: right or down if step is positive, and left or up if it is negative.
 * The move is valid if rh is not NULL, the car exists, step is from -5 to 5 but not 0, and the
 * whole way is free. Then add the distance to totalSteps and return true. Otherwise change
 * nothing and return false.
 */
bool moveCar(RushHour *rh, int car, int step)
{
    (void)rh; (void)car; (void)step;
    return false;
}

/* Return true if car 0 is in the exit hole. */
bool hasSolvedPuzzle(const RushHour rh)
{
    (void)rh;
    return false;
}

/*
 * Ask for the name of a puzzle file (up to 498 characters), and print the puzzle. Until it is
 * solved, read a car and a step: print the puzzle after a valid move, and a complaint after an
 * invalid one. End with congratulations and the total steps.
 */
int main(void)
{
    return 0;
}
