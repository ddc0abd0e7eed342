/* Builders for positions that random clicks seldom reach. */
#include <assert.h>

static void layMines(Board *board, int side)
{
    initBoard(board, roadtest_choose(4, side), roadtest_choose(4, side));
    for (int left = roadtest_choose(3, board->rows * board->cols / 5); left > 0; left--) {
        int row = roadtest_choose(0, board->rows - 1);
        placeMine(board, row, roadtest_choose(0, board->cols - 1));
    }
}

/* A careful player's game, and an open cell in it with enough flags round it for a chord.
   A careless player flags whichever neighbours come first. */
void readyToChord(Board *board, int *row, int *col, int careless)
{
    layMines(board, MAX_ROWS);
    for (int clicks = roadtest_choose(1, 25); clicks > 0; clicks--) {
        int r = roadtest_choose(0, board->rows - 1);
        int c = roadtest_choose(0, board->cols - 1);
        if (!board->cells[r][c].mine && minesAround(board, r, c) > 0) {
            openCell(board, r, c);
            *row = r;
            *col = c;
        } else if (clicks == 1) {
            assert(!"the last click must show a number");
        }
    }
    int needed = minesAround(board, *row, *col);
    for (int r = *row - 1; r <= *row + 1; r++)
        for (int c = *col - 1; c <= *col + 1; c++)
            if (needed > 0 && inside(board, r, c) && (careless || board->cells[r][c].mine))
                needed -= toggleFlag(board, r, c);
}

/* A game in which every safe cell is open, but for at most `spare` of them. */
void nearlyWon(Board *board, int spare)
{
    layMines(board, MAX_ROWS);
    for (; spare > 0; spare--) {
        int row = roadtest_choose(0, board->rows - 1);
        toggleFlag(board, row, roadtest_choose(0, board->cols - 1));
    }
    for (int r = 0; r < board->rows; r++)
        for (int c = 0; c < board->cols; c++)
            if (!board->cells[r][c].mine)
                openCell(board, r, c);
            else if (roadtest_choose(0, 1))
                toggleFlag(board, r, c);
}
