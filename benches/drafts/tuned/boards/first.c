#define SIZE 3
#define ROWS 5
#define COLS 6

int hasWon(char board[SIZE][SIZE], char mark)
{
    static const char lines[8][4] = {"012", "345", "678", "036", "147", "258", "048", "246"};
    for (int line = 0; line < 8; line++) {
        int own = 0;
        for (int n = 0; n < 3; n++) own += board[(lines[line][n] - '0') / 3][(lines[line][n] - '0') % 3] == mark;
        if (own == 3) return 1;
    }
    return 0;
}

int neighbours(int grid[ROWS][COLS], int row, int col)
{
    int count = 0;
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            if ((r - row) * (r - row) <= 1 && (c - col) * (c - col) <= 1 && grid[r][c] == 1) count++;
    return count - grid[row][col];
}

void step(int grid[ROWS][COLS], int next[ROWS][COLS])
{
    for (int at = 0; at < ROWS * COLS; at++)
        next[at / COLS][at % COLS] = (neighbours(grid, at / COLS, at % COLS) | grid[at / COLS][at % COLS]) == 3;
}

int isSymmetric(int n, int matrix[n][n])
{
    int same = 1;
    for (int at = 0; at < n * n; at++) same &= matrix[at / n][at % n] == matrix[at % n][at / n];
    return same;
}
