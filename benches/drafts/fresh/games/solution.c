#include <stdio.h>
#include <string.h>

#define SIDE 5

enum Move { ROCK, PAPER, SCISSORS };

/* 1 if the first player wins, 2 if the second does, and 0 for a draw. */
int winner(enum Move first, enum Move second)
{
    if (first == second)
        return 0;
    if ((first == ROCK && second == SCISSORS) || (first == PAPER && second == ROCK) || (first == SCISSORS && second == PAPER))
        return 1;
    return 2;
}

/* Score five dice, each 1 to 6: 50 for five alike, 25 for three and two alike, and otherwise their sum. */
int scoreDice(const int dice[5])
{
    int counts[7] = {0}, sum = 0, three = 0, two = 0;
    for (int i = 0; i < 5; i++) {
        counts[dice[i]]++;
        sum += dice[i];
    }
    for (int face = 1; face <= 6; face++) {
        if (counts[face] == 5)
            return 50;
        if (counts[face] == 3) three = 1;
        if (counts[face] == 2) two = 1;
    }
    return three && two ? 25 : sum;
}

/* Drop a piece down a column, onto the lowest '.' there. Return its row, or -1 if the column is full or off the board. */
int dropPiece(char board[SIDE][SIDE], int col, char piece)
{
    if (col < 0 || col >= SIDE)
        return -1;
    for (int row = SIDE - 1; row >= 0; row--)
        if (board[row][col] == '.') {
            board[row][col] = piece;
            return row;
        }
    return -1;
}

/* Follow the letters N, E, S and W from (0, 0), where north and east are positive. Skip any other character. */
void walk(const char *path, int *x, int *y)
{
    *x = 0;
    *y = 0;
    for (size_t i = 0; i < strlen(path); i++)
        switch (path[i]) {
        case 'N': ++*y; break;
        case 'S': --*y; break;
        case 'E': ++*x; break;
        case 'W': --*x; break;
        }
}

/* Print a pyramid of stars with this many rows. */
void printPyramid(int rows)
{
    for (int row = 1; row <= rows; row++) {
        for (int i = 0; i < rows - row; i++)
            printf(" ");
        for (int i = 0; i < 2 * row - 1; i++)
            printf("*");
        printf("\n");
    }
}
