#include <stdbool.h>
#include <stdio.h>

#define ROWS 5
#define COLS 6
#define EMPTY '.'

/* Row 0 is the top. turn is 'X' or 'O'. */
typedef struct {
    char cells[ROWS][COLS];
    char turn;
    int moves;
} Game;

/* Return a game with every cell EMPTY, no moves made, and X to play. */
Game newGame(void)
{
    Game game;
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++) game.cells[row][col] = EMPTY;
    game.turn = 'X';
    game.moves = 0;
    return game;
}

/* Drop the player's disc into the lowest empty cell of a column, count the move and pass the turn.
   If there is no such column, or it is full, change nothing and return false. */
bool drop(Game *game, int col)
{
    if (col < 0 || col >= COLS || game->cells[0][col] != EMPTY) return false;
    int row = ROWS - 1;
    while (game->cells[row][col] != EMPTY) row--;
    game->cells[row][col] = game->turn;
    game->turn = game->turn == 'X' ? 'O' : 'X';
    game->moves++;
    return true;
}

static int run(const Game *game, char player, int row, int col, int down, int right)
{
    if (row < 0 || row >= ROWS || col >= COLS || game->cells[row][col] != player) return 0;
    return 1 + run(game, player, row + down, col + right, down, right);
}

/* Return whether the player has four in a row: across, down or on a diagonal. */
bool hasWon(Game game, char player)
{
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++)
            if (run(&game, player, row, col, 0, 1) >= 4 || run(&game, player, row, col, 1, 0) >= 4 ||
                run(&game, player, row, col, 1, 1) >= 4 || run(&game, player, row, col, -1, 1) >= 4)
                return true;
    return false;
}

/* Print the cells, one row a line with nothing between them, and then "X to play". */
void printGame(const Game *game)
{
    for (int row = 0; row < ROWS; row++) printf("%.*s\n", COLS, game->cells[row]);
    printf("%c to play\n", game->turn);
}
