#define SIZE 3
#define ROWS 5
#define COLS 6

int hasWon(char board[SIZE][SIZE], char mark)
{
    int rows[3] = {0}, columns[3] = {0}, down = 0, up = 0;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            if (board[r][c] == mark && (++rows[r] == 3 || ++columns[c] == 3 || (down += r == c) == 3 || (up += r + c == 2) == 3))
                return 1;
    return 0;
}

static int alive(int grid[ROWS][COLS], unsigned r, unsigned c) { return r < ROWS && c < COLS && grid[r][c]; }

int neighbours(int grid[ROWS][COLS], int row, int col)
{
    int count = alive(grid, row, col - 1) + alive(grid, row, col + 1);
    for (int c = -1; c < 2; c++) count += alive(grid, row - 1, col + c) + alive(grid, row + 1, col + c);
    return count;
}

void step(int grid[ROWS][COLS], int next[ROWS][COLS])
{
    for (int c = 0; c < COLS; c++)
        for (int r = 0; r < ROWS; r++)
            switch (neighbours(grid, r, c)) {
            case 2: next[r][c] = grid[r][c]; break;
            case 3: next[r][c] = 1; break;
            default: next[r][c] = 0;
            }
}

int isSymmetric(int n, int matrix[n][n])
{
    for (int i = n - 1; i > 0; i--)
        for (int j = 0; j < n; j++)
            if (matrix[j][i] - matrix[i][j]) return 0;
    return 1;
}
