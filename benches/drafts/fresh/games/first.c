#include <stdio.h>

#define SIDE 5

enum Move { ROCK, PAPER, SCISSORS };

int winner(enum Move first, enum Move second) { return (3 + first - second) % 3; }

int scoreDice(const int dice[5])
{
    int pairs = 0, sum = 0;
    for (int i = 0; i < 5; sum += dice[i++])
        for (int j = 0; j < i; j++) pairs += dice[i] == dice[j];
    return pairs == 10 ? 50 : pairs == 4 ? 25 : sum;
}

int dropPiece(char board[SIDE][SIDE], int col, char piece)
{
    int lowest = -1;
    for (int row = 0; row < SIDE && (unsigned)col < SIDE; row++)
        if (board[row][col] == '.') lowest = row;
    if (lowest != -1) board[lowest][col] = piece;
    return lowest;
}

void walk(const char *path, int *x, int *y)
{
    for (*x = *y = 0; *path; path++) {
        *x += (*path == 'E') - (*path == 'W');
        *y += (*path == 'N') - (*path == 'S');
    }
}

void printPyramid(int rows)
{
    for (int row = 0; row < rows; row++, putchar('\n'))
        for (int col = 0; col < rows + row; col++) putchar(col < rows - 1 - row ? ' ' : '*');
}
