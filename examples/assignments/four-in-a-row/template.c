/*
 * Four in a Row
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdbool.h>
#include <stdio.h>
#define ROWS 5
#define COLS 6
#define EMPTY '.'

typedef struct {
    char cells[ROWS][COLS];
    char turn;
    int moves;
} Game;

/* Return a game with every cell EMPTY, no moves made, and X to play. */
Game newGame(void)
{
    Game result = {0};
    return result;
}

/* Drop the player's disc into the lowest empty cell of a column, count the move and pass the turn.
   If there is no such column, or it is full, change nothing and return false. */
bool drop(Game *game, int col)
{
    (void)game;
    (void)col;
    return 0;
}

/* Return whether the player has four in a row: across, down or on a diagonal. */
bool hasWon(Game game, char player)
{
    (void)game;
    (void)player;
    return 0;
}

/* Print the cells, one row a line with nothing between them, and then "X to play". */
void printGame(const Game *game)
{
    (void)game;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
