/*
 * Project 2: Minesweeper
 * Everything in the handout works. I used a queue for the flood fill.
 */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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
    char action;
    int row, col;
} Move;

typedef struct {
    char name[NAME_SIZE];
    int seconds;
} Score;

// the eight directions
const int DR[8] = {-1, -1, -1, 0, 0, 1, 1, 1};
const int DC[8] = {-1, 0, 1, -1, 1, -1, 0, 1};

bool onBoard(const Board *board, int row, int col) {
    if (row < 0 || col < 0) {
        return false;
    }
    if (row >= board->rows || col >= board->cols) {
        return false;
    }
    return true;
}

void initBoard(Board *board, int rows, int cols) {
    board->rows = rows;
    board->cols = cols;
    board->mines = 0;
    board->flags = 0;
    for (int i = 0; i < MAX_ROWS; i++) {
        for (int j = 0; j < MAX_COLS; j++) {
            board->cells[i][j].mine = false;
            board->cells[i][j].cover = HIDDEN;
        }
    }
}

bool placeMine(Board *board, int row, int col) {
    if (onBoard(board, row, col) && board->cells[row][col].mine == false) {
        board->cells[row][col].mine = true;
        board->mines = board->mines + 1;
        return true;
    }
    return false;
}

int minesAround(const Board *board, int row, int col) {
    int total = 0;
    for (int k = 0; k < 8; k++) {
        int r = row + DR[k];
        int c = col + DC[k];
        if (onBoard(board, r, c) && board->cells[r][c].mine) {
            total++;
        }
    }
    return total;
}

// true for an open number that already has all its flags
bool isSatisfied(const Board *board, int row, int col) {
    if (!onBoard(board, row, col)) {
        return false;
    }
    if (board->cells[row][col].cover != OPEN || board->cells[row][col].mine) {
        return false;
    }
    int flagCount = 0;
    for (int d = 0; d < 8; d++) {
        int r = row + DR[d];
        int c = col + DC[d];
        if (onBoard(board, r, c) && board->cells[r][c].cover == FLAGGED) {
            flagCount++;
        }
    }
    return flagCount == minesAround(board, row, col);
}

bool toggleFlag(Board *board, int row, int col) {
    if (!onBoard(board, row, col)) {
        return false;
    }
    switch (board->cells[row][col].cover) {
    case HIDDEN:
        if (board->flags == board->mines) {
            return false;
        }
        board->cells[row][col].cover = FLAGGED;
        board->flags += 1;
        return true;
    case FLAGGED:
        board->cells[row][col].cover = HIDDEN;
        board->flags -= 1;
        return true;
    default:
        return false;
    }
}

int openCell(Board *board, int row, int col) {
    int queueRow[MAX_ROWS * MAX_COLS];
    int queueCol[MAX_ROWS * MAX_COLS];
    int front = 0;
    int back = 0;

    if (!onBoard(board, row, col)) {
        return 0;
    }
    if (board->cells[row][col].cover != HIDDEN) {
        return 0;
    }
    board->cells[row][col].cover = OPEN;
    if (board->cells[row][col].mine) {
        return -1;
    }

    queueRow[back] = row;
    queueCol[back] = col;
    back++;
    while (front < back) {
        int r = queueRow[front];
        int c = queueCol[front];
        if (minesAround(board, r, c) > 0) {
            front++; // a number, so stop here
            continue;
        }
        for (int d = 0; d < 8; d++) {
            int nr = r + DR[d];
            int nc = c + DC[d];
            if (onBoard(board, nr, nc) && board->cells[nr][nc].cover == HIDDEN) {
                board->cells[nr][nc].cover = OPEN;
                queueRow[back] = nr;
                queueCol[back] = nc;
                back++;
            }
        }
        front++;
    }
    // everything that was opened went through the queue
    return back;
}

int chord(Board *board, int row, int col) {
    int sum = 0;
    bool hitMine = false;

    if (!isSatisfied(board, row, col)) {
        return 0;
    }
    for (int d = 0; d < 8; d++) {
        int result = openCell(board, row + DR[d], col + DC[d]);
        if (result == -1) {
            hitMine = true;
        } else {
            sum += result;
        }
    }
    if (hitMine) {
        return -1;
    }
    return sum;
}

Status gameStatus(const Board *board) {
    int openSafe = 0;
    int openMines = 0;

    for (int i = 0; i < board->rows; i++) {
        for (int j = 0; j < board->cols; j++) {
            if (board->cells[i][j].cover == OPEN) {
                if (board->cells[i][j].mine) {
                    openMines++;
                } else {
                    openSafe++;
                }
            }
        }
    }
    if (openMines > 0) {
        return LOST;
    } else if (openSafe == board->rows * board->cols - board->mines) {
        return WON;
    }
    return PLAYING;
}

void printBoard(const Board *board, bool showMines) {
    printf("  ");
    for (int j = 0; j < board->cols; j++) {
        printf(" %c", 'A' + j);
    }
    printf("\n");

    for (int i = 0; i < board->rows; i++) {
        printf("%2d", i + 1);
        for (int j = 0; j < board->cols; j++) {
            Cell here = board->cells[i][j];
            if (here.cover == OPEN && here.mine) {
                printf(" !");
            } else if (here.cover == OPEN) {
                int n = minesAround(board, i, j);
                if (n == 0) {
                    printf(" .");
                } else {
                    printf(" %d", n);
                }
            } else if (here.cover == FLAGGED) {
                if (showMines && !here.mine) {
                    printf(" x");
                } else {
                    printf(" F");
                }
            } else if (showMines && here.mine) {
                printf(" *");
            } else {
                printf(" #");
            }
        }
        printf("\n");
    }
    printf("Mines left: %d\n", board->mines - board->flags);
}

bool findHint(const Board *board, int *hintRow, int *hintCol) {
    *hintRow = -1;
    *hintCol = -1;
    for (int i = 0; i < board->rows; i++) {
        for (int j = 0; j < board->cols; j++) {
            for (int d = 0; d < 8; d++) {
                if (board->cells[i][j].cover == HIDDEN && isSatisfied(board, i + DR[d], j + DC[d])) {
                    *hintRow = i;
                    *hintCol = j;
                    return true;
                }
            }
        }
    }
    return false;
}

// adds a number to the end of the text, unless it is 0
void appendRun(char text[], int run) {
    char digits[12];
    if (run != 0) {
        sprintf(digits, "%d", run);
        strcat(text, digits);
    }
}

int encodeMines(const Board *board, char text[]) {
    text[0] = '\0';
    for (int i = 0; i < board->rows; i++) {
        int safe = 0;
        for (int j = 0; j < board->cols; j++) {
            if (board->cells[i][j].mine) {
                appendRun(text, safe);
                strcat(text, "*");
                safe = 0; // start a new run
            } else {
                safe++;
            }
        }
        appendRun(text, safe);
        if (i < board->rows - 1) {
            strcat(text, "/");
        }
    }
    return strlen(text);
}

bool parseMove(const char *text, Move *move) {
    int i = 0;
    int number = 0;

    while (text[i] == ' ') {
        i++;
    }
    char action = tolower(text[i]);
    if (action != 'o' && action != 'f' && action != 'c') {
        return false;
    }
    i++;
    if (text[i] != ' ') {
        return false;
    }
    while (text[i] == ' ') {
        i++;
    }
    char letter = tolower(text[i]);
    if (letter < 'a' || letter >= 'a' + MAX_COLS) {
        return false;
    }
    i++;
    while (text[i] >= '0' && text[i] <= '9' && number < 100) {
        number = number * 10 + (text[i] - '0');
        i++;
    }
    while (text[i] == ' ') {
        i++;
    }
    if (text[i] != '\0' || number < 1 || number > MAX_ROWS) {
        return false;
    }
    move->action = action;
    move->row = number - 1;
    move->col = letter - 'a';
    return true;
}

int addScore(Score table[TOP_SCORES], int count, const char *name, int seconds) {
    Score entry;
    strncpy(entry.name, name, NAME_SIZE - 1);
    entry.name[NAME_SIZE - 1] = '\0';
    entry.seconds = seconds;

    if (count == TOP_SCORES) {
        if (seconds >= table[count - 1].seconds) {
            return count;
        }
        count--;
    }
    int place = count;
    while (place > 0 && table[place - 1].seconds > seconds) {
        table[place] = table[place - 1];
        place--;
    }
    table[place] = entry;
    return count + 1;
}

int main(void) {
    Board board;
    Move move;
    char line[80];

    srand(time(NULL));
    initBoard(&board, 9, 9);
    while (board.mines < 10) {
        placeMine(&board, rand() % 9, rand() % 9);
    }
    while (gameStatus(&board) == PLAYING) {
        printBoard(&board, false);
        printf("Your move: ");
        if (fgets(line, sizeof(line), stdin) == NULL) {
            return 0;
        }
        line[strcspn(line, "\n")] = '\0';
        if (!parseMove(line, &move)) {
            printf("Try something like o B3\n");
        } else if (move.action == 'o') {
            openCell(&board, move.row, move.col);
        } else if (move.action == 'f') {
            toggleFlag(&board, move.row, move.col);
        } else {
            chord(&board, move.row, move.col);
        }
    }
    printBoard(&board, true);
    printf(gameStatus(&board) == WON ? "You win!\n" : "Boom!\n");
    return 0;
}
