/* Minesweeper */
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

static bool inside(const Board *board, int row, int col)
{
    return row >= 0 && row < board->rows && col >= 0 && col < board->cols;
}

static int coversAround(const Board *board, int row, int col, Cover cover)
{
    int count = 0;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if ((r != row || c != col) && inside(board, r, c))
                count += board->cells[r][c].cover == cover;
    return count;
}

/* Starts a board of this size. Every cell of the array, used or not, is hidden and has no mine. */
void initBoard(Board *board, int rows, int cols)
{
    *board = (Board){ .rows = rows, .cols = cols };
}

/* Lays a mine and counts it. Returns false if the cell is off the board or has one already. */
bool placeMine(Board *board, int row, int col)
{
    if (!inside(board, row, col) || board->cells[row][col].mine)
        return false;
    board->cells[row][col].mine = true;
    board->mines++;
    return true;
}

/* The number of mines in the up to eight cells round a cell of the board. */
int minesAround(const Board *board, int row, int col)
{
    int count = 0;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if ((r != row || c != col) && inside(board, r, c))
                count += board->cells[r][c].mine;
    return count;
}

/* Flags a hidden cell or unflags a flagged one, and keeps count. Returns false, with no change,
   for an open cell, a cell off the board, or a flag more than there are mines. */
bool toggleFlag(Board *board, int row, int col)
{
    if (!inside(board, row, col))
        return false;
    Cell *cell = &board->cells[row][col];
    if (cell->cover == FLAGGED) {
        cell->cover = HIDDEN;
        board->flags--;
        return true;
    }
    if (cell->cover == OPEN || board->flags >= board->mines)
        return false;
    cell->cover = FLAGGED;
    board->flags++;
    return true;
}

/* Opens a hidden cell. If no mine is in it or round it, its hidden neighbours open in the same way.
   Returns the number of cells opened, or -1 for a mine. Any other cell is left alone. */
int openCell(Board *board, int row, int col)
{
    if (!inside(board, row, col) || board->cells[row][col].cover != HIDDEN)
        return 0;
    board->cells[row][col].cover = OPEN;
    if (board->cells[row][col].mine)
        return -1;
    int opened = 1;
    if (minesAround(board, row, col) == 0)
        for (int r = row - 1; r <= row + 1; r++)
            for (int c = col - 1; c <= col + 1; c++)
                opened += openCell(board, r, c);
    return opened;
}

/* On an open, safe cell with as many flags round it as mines, opens every hidden neighbour.
   Returns the number of cells opened, or -1 if any was a mine. */
int chord(Board *board, int row, int col)
{
    if (!inside(board, row, col) || board->cells[row][col].cover != OPEN || board->cells[row][col].mine)
        return 0;
    if (coversAround(board, row, col, FLAGGED) != minesAround(board, row, col))
        return 0;
    int opened = 0;
    bool exploded = false;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++) {
            int more = openCell(board, r, c);
            if (more < 0)
                exploded = true;
            else
                opened += more;
        }
    return exploded ? -1 : opened;
}

/* LOST if a mine is open, or else WON if every safe cell is open, or else PLAYING. */
Status gameStatus(const Board *board)
{
    Status status = WON;
    for (int r = 0; r < board->rows; r++)
        for (int c = 0; c < board->cols; c++) {
            Cell cell = board->cells[r][c];
            if (cell.mine && cell.cover == OPEN)
                return LOST;
            if (!cell.mine && cell.cover != OPEN)
                status = PLAYING;
        }
    return status;
}

static char symbol(const Board *board, int row, int col, bool showMines)
{
    Cell cell = board->cells[row][col];
    if (cell.cover == FLAGGED)
        return showMines && !cell.mine ? 'x' : 'F';
    if (cell.cover == HIDDEN)
        return showMines && cell.mine ? '*' : '#';
    return cell.mine ? '!' : ".12345678"[minesAround(board, row, col)];
}

/* Prints the column letters, the rows numbered from 1, and a line such as "Mines left: 3".
   A cell is # (hidden), F (flagged), ! (an open mine), a dot (no mines round it) or a digit.
   With showMines, a hidden mine is a star and a wrong flag is x. */
void printBoard(const Board *board, bool showMines)
{
    printf("  ");
    for (int c = 0; c < board->cols; c++)
        printf(" %c", 'A' + c);
    putchar('\n');
    for (int r = 0; r < board->rows; r++) {
        printf("%2d", r + 1);
        for (int c = 0; c < board->cols; c++)
            printf(" %c", symbol(board, r, c, showMines));
        putchar('\n');
    }
    printf("Mines left: %d\n", board->mines - board->flags);
}

/* Finds the first hidden cell, in reading order, beside an open, safe cell that has as many flags
   round it as mines. With no such cell it returns false, and stores -1 in both. */
bool findHint(const Board *board, int *hintRow, int *hintCol)
{
    for (int row = 0; row < board->rows; row++)
        for (int col = 0; col < board->cols; col++) {
            if (board->cells[row][col].cover != HIDDEN)
                continue;
            for (int r = row - 1; r <= row + 1; r++)
                for (int c = col - 1; c <= col + 1; c++)
                    if (inside(board, r, c) && board->cells[r][c].cover == OPEN && !board->cells[r][c].mine
                        && coversAround(board, r, c, FLAGGED) == minesAround(board, r, c)) {
                        *hintRow = row;
                        *hintCol = col;
                        return true;
                    }
        }
    *hintRow = *hintCol = -1;
    return false;
}

/* Writes the minefield as text such as "3*1/**3/5": a star for a mine, a number for a run of
   safe cells, and a slash between rows. Returns the text's length. */
int encodeMines(const Board *board, char text[])
{
    char *end = text;
    for (int r = 0; r < board->rows; r++) {
        if (r > 0)
            *end++ = '/';
        int run = 0;
        for (int c = 0; c <= board->cols; c++) {
            if (c < board->cols && !board->cells[r][c].mine) {
                run++;
                continue;
            }
            if (run > 0)
                end += sprintf(end, "%d", run);
            if (c < board->cols)
                *end++ = '*';
            run = 0;
        }
    }
    *end = '\0';
    return (int)(end - text);
}

/* Reads a move such as "f C10": an action, one or more spaces, a column letter and a row number,
   in either letter case, perhaps with spaces round it all. Rows and columns are stored from 0.
   Returns false for other text, and for a cell beyond the largest board. */
bool parseMove(const char *text, Move *move)
{
    text += strspn(text, " ");
    char action = (char)tolower((unsigned char)*text);
    if (action == '\0' || !strchr("ofc", action) || text[1] != ' ')
        return false;
    text += 1 + strspn(text + 1, " ");
    int col = toupper((unsigned char)*text) - 'A';
    if (col < 0 || col >= MAX_COLS)
        return false;
    int row = 0;
    for (text++; isdigit((unsigned char)*text) && row <= MAX_ROWS; text++)
        row = row * 10 + *text - '0';
    if (row < 1 || row > MAX_ROWS || text[strspn(text, " ")] != '\0')
        return false;
    *move = (Move){ action, row - 1, col };
    return true;
}

/* Puts a time into a table that is sorted fastest first, after any equal times. The table keeps
   TOP_SCORES entries, and a name is cut to fit. Returns the new count. */
int addScore(Score table[TOP_SCORES], int count, const char *name, int seconds)
{
    int at = 0;
    while (at < count && table[at].seconds <= seconds)
        at++;
    if (at == TOP_SCORES)
        return count;
    if (count < TOP_SCORES)
        count++;
    memmove(&table[at + 1], &table[at], (size_t)(count - 1 - at) * sizeof *table);
    snprintf(table[at].name, NAME_SIZE, "%s", name);
    table[at].seconds = seconds;
    return count;
}
