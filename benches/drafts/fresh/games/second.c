#include <stdio.h>

#define SIDE 5

enum Move { ROCK, PAPER, SCISSORS };

int winner(enum Move first, enum Move second)
{
    static const int table[3][3] = {{0, 2, 1}, {1, 0, 2}, {2, 1, 0}};
    return table[first][second];
}

int scoreDice(const int dice[5])
{
    int like_first = 0, other = 0, like_other = 0, sum = 0;
    for (int i = 0; i < 5; i++) {
        sum += dice[i];
        if (dice[i] == dice[0]) like_first++;
        else if (!other || dice[i] == other) other = dice[i], like_other++;
    }
    return like_first == 5 ? 50 : like_first * like_other == 6 ? 25 : sum;
}

int dropPiece(char board[SIDE][SIDE], int col, char piece)
{
    int row = SIDE;
    if (col > SIDE - 1 || col <= -1) return -1;
    while (row-- && board[row][col] != '.') {}
    if (row >= 0) board[row][col] = piece;
    return row;
}

void walk(const char *path, int *x, int *y)
{
    int counts[256] = {0};
    while (*path) counts[(unsigned char)*path++]++;
    *x = counts['E'] - counts['W'];
    *y = counts['N'] - counts['S'];
}

void printPyramid(int rows)
{
    for (int spaces = rows - 1, stars = 1; spaces >= 0; spaces--, stars += 2) {
        printf("%*s", spaces, "");
        for (int n = stars; n; n--) fputs("*", stdout);
        puts("");
    }
}
