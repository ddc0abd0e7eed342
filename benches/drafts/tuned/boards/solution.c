#define SIZE 3
#define ROWS 5
#define COLS 6

/* Return 1 if the mark, 'X' or 'O', has a whole row, column or diagonal, and 0 if not. An empty cell is ' '. */
int hasWon(char board[SIZE][SIZE], char mark)
{
    for (int i = 0; i < SIZE; i++) {
        if (board[i][0] == mark && board[i][1] == mark && board[i][2] == mark)
            return 1;
        if (board[0][i] == mark && board[1][i] == mark && board[2][i] == mark)
            return 1;
    }
    if (board[1][1] != mark)
        return 0;
    return (board[0][0] == mark && board[2][2] == mark) || (board[0][2] == mark && board[2][0] == mark);
}

/* How many of the eight cells round this one are alive. Each cell is 0 or 1. */
int neighbours(int grid[ROWS][COLS], int row, int col)
{
    int count = 0;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (r >= 0 && r < ROWS && c >= 0 && c < COLS && (r != row || c != col))
                count += grid[r][c];
    return count;
}

/* One generation of Life. Each cell is 0 or 1. */
void step(int grid[ROWS][COLS], int next[ROWS][COLS])
{
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++) {
            int around = neighbours(grid, r, c);
            next[r][c] = around == 3 || (around == 2 && grid[r][c]);
        }
}

/* Return 1 if the matrix equals its transpose, and 0 if not. */
int isSymmetric(int n, int matrix[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            if (matrix[i][j] != matrix[j][i])
                return 0;
    return 1;
}
