/*
 * Minesweeper
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#define MAX_ROWS 12
#define MAX_COLS 12
#define NAME_SIZE 12
#define TOP_SCORES 8

typedef enum { HIDDEN, FLAGGED, OPEN } Cover;

typedef enum { PLAYING, WON, LOST } Status;

typedef struct {
    bool mine;
    Cover cover;
} Cell;

typedef struct {
    int rows, cols;
    int mines, flags;
    Cell cells[MAX_ROWS][MAX_COLS];
} Board;

typedef struct {
    char action; /* 'o' to open, 'f' to flag or 'c' to chord */
    int row, col;
} Move;

typedef struct {
    char name[NAME_SIZE];
    int seconds;
} Score;

/* Starts a board of this size. Every cell of the array, used or not, is hidden and has no mine. */
void initBoard(Board *board, int rows, int cols)
{
    (void)board;
    (void)rows;
    (void)cols;
}

/* Lays a mine and counts it. Returns false if the cell is off the board or has one already. */
bool placeMine(Board *board, int row, int col)
{
    (void)board;
    (void)row;
    (void)col;
    return 0;
}

/* The number of mines in the up to eight cells round a cell of the board. */
int minesAround(const Board *board, int row, int col)
{
    (void)board;
    (void)row;
    (void)col;
    return 0;
}

/* Flags a hidden cell or unflags a flagged one, and keeps count. Returns false, with no change,
   for an open cell, a cell off the board, or a flag more than there are mines. */
bool toggleFlag(Board *board, int row, int col)
{
    (void)board;
    (void)row;
    (void)col;
    return 0;
}

/* Opens a hidden cell. If no mine is in it or round it, its hidden neighbours open in the same way.
   Returns the number of cells opened, or -1 for a mine. Any other cell is left alone. */
int openCell(Board *board, int row, int col)
{
    (void)board;
    (void)row;
    (void)col;
    return 0;
}

/* On an open, safe cell with as many flags round it as mines, opens every hidden neighbour.
   Returns the number of cells opened, or -1 if any was a mine. */
int chord(Board *board, int row, int col)
{
    (void)board;
    (void)row;
    (void)col;
    return 0;
}

/* LOST if a mine is open, or else WON if every safe cell is open, or else PLAYING. */
Status gameStatus(const Board *board)
{
    (void)board;
    return 0;
}

/* Prints the column letters, the rows numbered from 1, and a line such as "Mines left: 3".
   A cell is # (hidden), F (flagged), ! (an open mine), a dot (no mines round it) or a digit.
   With showMines, a hidden mine is a star and a wrong flag is x. */
void printBoard(const Board *board, bool showMines)
{
    (void)board;
    (void)showMines;
}

/* Finds the first hidden cell, in reading order, beside an open, safe cell that has as many flags
   round it as mines. With no such cell it returns false, and stores -1 in both. */
bool findHint(const Board *board, int *hintRow, int *hintCol)
{
    (void)board;
    (void)hintRow;
    (void)hintCol;
    return 0;
}

/* Writes the minefield as text such as "3*1/**3/5": a star for a mine, a number for a run of
   safe cells, and a slash between rows. Returns the text's length. */
int encodeMines(const Board *board, char text[])
{
    (void)board;
    (void)text;
    return 0;
}

/* Reads a move such as "f C10": an action, one or more spaces, a column letter and a row number,
   in either letter case, perhaps with spaces round it all. Rows and columns are stored from 0.
   Returns false for other text, and for a cell beyond the largest board. */
bool parseMove(const char *text, Move *move)
{
    (void)text;
    (void)move;
    return 0;
}

/* Puts a time into a table that is sorted fastest first, after any equal times. The table keeps
   TOP_SCORES entries, and a name is cut to fit. Returns the new count. */
int addScore(Score table[TOP_SCORES], int count, const char *name, int seconds)
{
    (void)table;
    (void)count;
    (void)name;
    (void)seconds;
    return 0;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
