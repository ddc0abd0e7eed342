#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define N 4

/* Multiply two matrices. */
void multiply(int a[N][N], int b[N][N], int product[N][N])
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            product[i][j] = 0;
            for (int k = 0; k < N; k++)
                product[i][j] += a[i][k] * b[k][j];
        }
}

/* Whether every cell below the diagonal is 0. */
bool isUpperTriangular(int m[N][N])
{
    for (int i = 1; i < N; i++)
        for (int j = 0; j < i; j++)
            if (m[i][j] != 0)
                return false;
    return true;
}

/* The row with the largest sum, or the first of several. */
int heaviestRow(int rows, int cols, int cells[rows][cols])
{
    int best = 0, most = 0;
    for (int r = 0; r < rows; r++) {
        int sum = 0;
        for (int c = 0; c < cols; c++)
            sum += cells[r][c];
        if (r == 0 || sum > most) {
            most = sum;
            best = r;
        }
    }
    return best;
}

/* A new string, from malloc, of the text repeated so many times with a comma between. */
char *repeat(const char *text, int times)
{
    char *all = malloc(times * (strlen(text) + 1) + 1);
    all[0] = '\0';
    for (int i = 0; i < times; i++) {
        if (i > 0)
            strcat(all, ",");
        strcat(all, text);
    }
    return all;
}
