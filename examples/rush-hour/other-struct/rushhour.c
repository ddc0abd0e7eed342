/* Student ID: 0000000
   A compact style: one routine for both directions, and moves read with scanf. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct rushhour {
    char grid[8][9];
    int totalSteps;
} RushHour;

RushHour createPuzzle(const char *fname)
{
    RushHour rh;
    FILE *file = fopen(fname, "r");
    if (file == NULL) {
        printf("File not found! Program exit.\n");
        exit(1);
    }
    for (int r = 0; r < 8; r++) fscanf(file, "%8s", rh.grid[r]);
    fclose(file);
    rh.totalSteps = 0;
    return rh;
}

void printPuzzle(const RushHour rh)
{
    for (int r = 0; r < 8; r++) printf("%s\n", rh.grid[r]);
    printf("Steps: %d\n", rh.totalSteps);
}

bool findCarPos(const RushHour rh, int car, int *row, int *col)
{
    if (car < 0 || car > 9) return false;
    /* In reading order, the first tile is the topmost and the leftmost. */
    for (int r = 0; r < 8; r++) {
        for (int c = 0; c < 8; c++) {
            if (rh.grid[r][c] != '0' + car) continue;
            *row = r;
            *col = c;
            return true;
        }
    }
    return false;
}

bool moveCar(RushHour *rh, int car, int step)
{
    int row, col, length = 2, distance = abs(step);
    if (rh == NULL) return false;
    if (step == 0 || distance > 5) return false;
    if (!findCarPos(*rh, car, &row, &col)) return false;
    char name = rh->grid[row][col];
    int dr = rh->grid[row + 1][col] == name, dc = !dr;
    if (rh->grid[row + 2 * dr][col + 2 * dc] == name) length = 3;
    /* Look at each tile on the way before changing any. */
    for (int n = 1; n <= distance; n++) {
        int along = step > 0 ? length - 1 + n : -n;
        if (rh->grid[row + along * dr][col + along * dc] != '.') return false;
    }
    for (int n = 0; n < length; n++) rh->grid[row + n * dr][col + n * dc] = '.';
    for (int n = step; n < step + length; n++) rh->grid[row + n * dr][col + n * dc] = name;
    rh->totalSteps += distance;
    return true;
}

bool hasSolvedPuzzle(const RushHour rh)
{
    return rh.grid[3][7] == '0';
}

int main(void)
{
    char fname[499];
    int car, step;
    printf("Puzzle file: ");
    scanf("%498s", fname);
    RushHour rh = createPuzzle(fname);
    printPuzzle(rh);
    while (!hasSolvedPuzzle(rh)) {
        printf("Car and step: ");
        scanf("%d %d", &car, &step);
        if (moveCar(&rh, car, step)) printPuzzle(rh);
        else printf("Invalid move.\n");
    }
    printf("Well done! You took %d steps.\n", rh.totalSteps);
    return 0;
}
