#define _CRT_SECURE_NO_WARNINGS
#include <stdio.h>

#define NUM_ROWS 8
#define NUM_COLS 8

#define SPACE 0
#define WALL -1
#define EXIT -2

/* Cars are stored as 1, 2, 3, ... in the order they were added. */

void InitialiseRoad(int road[NUM_ROWS][NUM_COLS], char side, int pos)
{
    for (int r = 0; r < NUM_ROWS; r++) {
        for (int c = 0; c < NUM_COLS; c++) {
            int border = r == 0 || c == 0 || r == NUM_ROWS - 1 || c == NUM_COLS - 1;
            road[r][c] = border ? WALL : SPACE;
        }
    }
    if (side == 'N') road[0][pos] = EXIT;
    if (side == 'S') road[NUM_ROWS - 1][pos] = EXIT;
    if (side == 'W') road[pos][0] = EXIT;
    if (side == 'E') road[pos][NUM_COLS - 1] = EXIT;
}

void PrintRoad(int road[NUM_ROWS][NUM_COLS])
{
    for (int r = 0; r < NUM_ROWS; r++) {
        for (int c = 0; c < NUM_COLS; c++) {
            int v = road[r][c];
            printf("%c", v == WALL ? '#' : v == EXIT ? 'O' : v == SPACE ? ' ' : 'A' + v - 1);
        }
        printf(" \n");
    }
}

double PercentUsed(int road[NUM_ROWS][NUM_COLS])
{
    int used = 0;
    for (int r = 1; r < NUM_ROWS - 1; r++)
        for (int c = 1; c < NUM_COLS - 1; c++)
            if (road[r][c] != SPACE) used++;
    return 100.0 * used / ((NUM_ROWS - 2) * (NUM_COLS - 2));
}

int NextCar(int road[NUM_ROWS][NUM_COLS])
{
    int last = 0;
    for (int r = 0; r < NUM_ROWS; r++)
        for (int c = 0; c < NUM_COLS; c++)
            if (road[r][c] > last) last = road[r][c];
    return last + 1;
}

void AddCar(int road[NUM_ROWS][NUM_COLS], int row, int col, int size)
{
    int dr = size < 0, dc = size > 0, length = size < 0 ? -size : size;
    int car = NextCar(road);
    for (int i = 0; i < length; i++) {
        int r = row + i * dr, c = col + i * dc;
        if (r < 0 || c < 0 || r >= NUM_ROWS || c >= NUM_COLS) return;
        if (road[r][c] != SPACE) return;
    }
    for (int i = 0; i < length; i++)
        road[row + i * dr][col + i * dc] = car;
}

void FindCar(int road[NUM_ROWS][NUM_COLS], char move, int *rowStart, int *colStart, int *rowEnd, int *colEnd)
{
    int found = 0;
    for (int r = 0; r < NUM_ROWS; r++) {
        for (int c = 0; c < NUM_COLS; c++) {
            if (road[r][c] != move - 'A' + 1) continue;
            if (!found) { *rowStart = r; *colStart = c; found = 1; }
            *rowEnd = r;
            *colEnd = c;
        }
    }
}

int MoveCar(int road[NUM_ROWS][NUM_COLS], int r0, int c0, int r1, int c1)
{
    int dr = r0 != r1, dc = c0 != c1, car = road[r0][c0];
    if (road[r0 - dr][c0 - dc] == SPACE) {
        while (road[r0 - dr][c0 - dc] == SPACE) {
            road[r1][c1] = SPACE;
            r0 -= dr; c0 -= dc; r1 -= dr; c1 -= dc;
            road[r0][c0] = car;
        }
        return road[r0 - dr][c0 - dc] == EXIT;
    }
    while (road[r1 + dr][c1 + dc] != SPACE) { }
    while (road[r1 + dr][c1 + dc] == SPACE) {
        road[r0][c0] = SPACE;
        r0 += dr; c0 += dc; r1 += dr; c1 += dc;
        road[r1][c1] = car;
    }
    return road[r1 + dr][c1 + dc] == EXIT;
}

int main(void)
{
    int road[NUM_ROWS][NUM_COLS], r0, c0, r1, c1, done = 0;
    char move;
    InitialiseRoad(road, 'E', 3);
    AddCar(road, 3, 1, 2);
    AddCar(road, 2, 4, -3);
    while (!done) {
        PrintRoad(road);
        printf("Move car: ");
        if (scanf(" %c", &move) != 1 || move < 'A' || move > 'B') return 0;
        FindCar(road, move, &r0, &c0, &r1, &c1);
        done = MoveCar(road, r0, c0, r1, c1);
    }
    printf("Road used: %f%%\n", PercentUsed(road));
    return 0;
}
