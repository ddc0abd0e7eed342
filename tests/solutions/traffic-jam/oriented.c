/* A systems style: a flat array, static functions, recursion, and cars that record which way they
   lie (100 to 125 across, 200 to 225 down). */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define NUM_ROWS 8
#define NUM_COLS 8

enum { SPACE = 0, WALL = -1, EXIT = -2, ACROSS = 100, DOWN = 200 };

#define CELLS (NUM_ROWS * NUM_COLS)

static bool inside(int row, int col)
{
    return row > 0 && col > 0 && row < NUM_ROWS - 1 && col < NUM_COLS - 1;
}

static char glyph(int value)
{
    return value > SPACE ? 'A' + value % 100 : " #O"[-value];
}

static void InitialiseRoad(int (*road)[NUM_COLS], const char side, const int pos)
{
    int *cell = road[0];
    for (int n = 0; n < CELLS; n++) cell[n] = inside(n / NUM_COLS, n % NUM_COLS) ? SPACE : WALL;
    int row = side == 'N' ? 0 : side == 'S' ? NUM_ROWS - 1 : pos;
    int col = side == 'W' ? 0 : side == 'E' ? NUM_COLS - 1 : pos;
    road[row][col] = EXIT;
}

static void PrintRoad(int road[][NUM_COLS])
{
    char line[NUM_COLS + 1];
    for (int row = 0; row < NUM_ROWS; row++) {
        for (int col = 0; col < NUM_COLS; col++) line[col] = glyph(road[row][col]);
        line[NUM_COLS] = 0;
        puts(line);
    }
}

static double PercentUsed(int road[][NUM_COLS])
{
    int unused = 0, all = CELLS - 2 * (NUM_ROWS + NUM_COLS) + 4;
    for (const int *cell = road[0]; cell < road[0] + CELLS; cell++) unused += *cell == SPACE;
    return 100 - 100.0 * unused / all;
}

static int count_cars(const int *cell)
{
    unsigned letters = 0;
    int count = 0;
    for (int n = 0; n < CELLS; n++)
        if (cell[n] > SPACE) letters |= 1u << (glyph(cell[n]) - 'A');
    for (; letters; letters >>= 1) count++;
    return count;
}

static bool place(int road[][NUM_COLS], int row, int col, int left, int value)
{
    if (left == 0) return true;
    if (!inside(row, col) || road[row][col]) return false;
    bool down = value >= DOWN;
    if (!place(road, row + down, col + !down, left - 1, value)) return false;
    road[row][col] = value;
    return true;
}

static void AddCar(int road[][NUM_COLS], int row, int col, int size)
{
    place(road, row, col, abs(size), (size < 0 ? DOWN : ACROSS) + count_cars(road[0]));
}

static void FindCar(int road[][NUM_COLS], char move, int *rowStart, int *colStart, int *rowEnd, int *colEnd)
{
    const int *cell = road[0];
    int first = 0, last = CELLS - 1;
    while (cell[first] <= SPACE || glyph(cell[first]) != move) first++;
    while (cell[last] != cell[first]) last--;
    *rowStart = first / NUM_COLS;
    *colStart = first % NUM_COLS;
    *rowEnd = last / NUM_COLS;
    *colEnd = last % NUM_COLS;
}

/* Returns the cell at which the car stopped. */
static int *roll(int *nose, int *tail, int stride)
{
    if (nose[stride] != SPACE) return nose + stride;
    nose[stride] = *nose;
    *tail = SPACE;
    return roll(nose + stride, tail + stride, stride);
}

static int MoveCar(int road[][NUM_COLS], int r0, int c0, int r1, int c1)
{
    int *start = &road[r0][c0], *end = &road[r1][c1];
    int stride = *start >= DOWN ? NUM_COLS : 1;
    if (start[-stride] == SPACE) return *roll(start, end, -stride) == EXIT;
    return end[stride] == SPACE && *roll(end, start, stride) == EXIT;
}
