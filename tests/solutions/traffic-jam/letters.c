/* A beginner's style: every case spelled out, cars stored as 'A' to 'Z', and a global counter. */
#include <stdio.h>

#define NUM_ROWS 8
#define NUM_COLS 8

#define SPACE 0
#define WALL -1
#define EXIT -2

char nextLetter = 'A';

void InitialiseRoad(int road[NUM_ROWS][NUM_COLS], char side, int pos)
{
    int i, j;
    for (i = 1; i < NUM_ROWS - 1; i++) {
        for (j = 1; j < NUM_COLS - 1; j++) {
            road[i][j] = SPACE;
        }
    }
    for (i = 0; i < NUM_ROWS; i++) {
        road[i][0] = WALL;
        road[i][NUM_COLS - 1] = WALL;
    }
    for (j = 1; j < NUM_COLS - 1; j++) {
        road[0][j] = WALL;
        road[NUM_ROWS - 1][j] = WALL;
    }
    switch (side) {
    case 'N':
        road[0][pos] = EXIT;
        break;
    case 'E':
        road[pos][NUM_COLS - 1] = EXIT;
        break;
    case 'S':
        road[NUM_ROWS - 1][pos] = EXIT;
        break;
    default:
        road[pos][0] = EXIT;
    }
}

void PrintRoad(int road[NUM_ROWS][NUM_COLS])
{
    int i, j;
    for (i = 0; i < NUM_ROWS; i++) {
        for (j = 0; j < NUM_COLS; j++) {
            if (road[i][j] == WALL) {
                printf("#");
            } else if (road[i][j] == EXIT) {
                printf("O");
            } else if (road[i][j] == SPACE) {
                printf(" ");
            } else {
                printf("%c", road[i][j]);
            }
        }
        printf("\n");
    }
}

double PercentUsed(int road[NUM_ROWS][NUM_COLS])
{
    double cars = 0, spaces = 0;
    int i, j;
    for (i = 0; i < NUM_ROWS; i++) {
        for (j = 0; j < NUM_COLS; j++) {
            if (road[i][j] >= 'A' && road[i][j] <= 'Z') {
                cars++;
            } else if (road[i][j] == SPACE) {
                spaces++;
            }
        }
    }
    return cars / (cars + spaces) * 100;
}

void AddCar(int road[NUM_ROWS][NUM_COLS], int row, int col, int size)
{
    int i, blocked = 0;
    if (row < 1 || col < 1 || row > NUM_ROWS - 2 || col > NUM_COLS - 2) {
        return;
    }
    if (size > 0) {
        if (col + size > NUM_COLS - 1) {
            return;
        }
        for (i = col; i < col + size; i++) {
            if (road[row][i] != SPACE) {
                blocked = 1;
            }
        }
        for (i = col; i < col + size && !blocked; i++) {
            road[row][i] = nextLetter;
        }
    } else {
        if (row - size > NUM_ROWS - 1) {
            return;
        }
        for (i = row; i < row - size; i++) {
            if (road[i][col] != SPACE) {
                blocked = 1;
            }
        }
        for (i = row; i < row - size && !blocked; i++) {
            road[i][col] = nextLetter;
        }
    }
    if (blocked == 0) {
        nextLetter++;
    }
}

void FindCar(int road[NUM_ROWS][NUM_COLS], char move, int *rowStart, int *colStart, int *rowEnd, int *colEnd)
{
    int i, j;
    for (i = NUM_ROWS - 2; i > 0; i--) {
        for (j = NUM_COLS - 2; j > 0; j--) {
            if (road[i][j] == move) {
                *rowStart = i;
                *colStart = j;
            }
        }
    }
    i = *rowStart;
    j = *colStart;
    while (road[i + 1][j] == move) {
        i++;
    }
    while (road[i][j + 1] == move) {
        j++;
    }
    *rowEnd = i;
    *colEnd = j;
}

int MoveCar(int road[NUM_ROWS][NUM_COLS], int r0, int c0, int r1, int c1)
{
    int letter = road[r0][c0], ahead = WALL;
    if (r0 == r1 && road[r0][c0 - 1] == SPACE) {
        while (road[r0][c0 - 1] == SPACE) {
            road[r0][c0 - 1] = letter;
            road[r0][c1] = SPACE;
            c0--;
            c1--;
        }
        ahead = road[r0][c0 - 1];
    } else if (r0 == r1 && road[r0][c1 + 1] == SPACE) {
        while (road[r0][c1 + 1] == SPACE) {
            road[r0][c1 + 1] = letter;
            road[r0][c0] = SPACE;
            c0++;
            c1++;
        }
        ahead = road[r0][c1 + 1];
    } else if (c0 == c1 && road[r0 - 1][c0] == SPACE) {
        while (road[r0 - 1][c0] == SPACE) {
            road[r0 - 1][c0] = letter;
            road[r1][c0] = SPACE;
            r0--;
            r1--;
        }
        ahead = road[r0 - 1][c0];
    } else if (c0 == c1 && road[r1 + 1][c0] == SPACE) {
        while (road[r1 + 1][c0] == SPACE) {
            road[r1 + 1][c0] = letter;
            road[r0][c0] = SPACE;
            r0++;
            r1++;
        }
        ahead = road[r1 + 1][c0];
    }
    if (ahead == EXIT) {
        return 1;
    }
    return 0;
}
