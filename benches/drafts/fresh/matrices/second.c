#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define N 4

void multiply(int a[N][N], int b[N][N], int product[N][N])
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) product[i][j] = a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j] + a[i][3] * b[3][j];
}

bool isUpperTriangular(int m[N][N]) { return !(m[1][0] | m[2][0] | m[2][1] | m[3][0] | m[3][1] | m[3][2]); }

int heaviestRow(int rows, int cols, int cells[rows][cols])
{
    long sums[rows];
    int best = 0;
    for (int r = 0; r < rows; r++) {
        sums[r] = cells[r][0];
        for (int c = 1; c < cols; c++) sums[r] += cells[r][c];
        best = sums[r] > sums[best] ? r : best;
    }
    return best;
}

char *repeat(const char *text, int times)
{
    size_t each = strlen(text) + 1, length = times ? times * each - 1 : 0;
    char *all = malloc(length + 1);
    for (size_t i = 0; i < length; i++) all[i] = i % each == each - 1 ? ',' : text[i % each];
    all[length] = 0;
    return all;
}
