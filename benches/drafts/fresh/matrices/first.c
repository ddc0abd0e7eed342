#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 4

void multiply(int a[N][N], int b[N][N], int product[N][N])
{
    memset(product, 0, N * sizeof *product);
    for (int at = 0; at < N * N * N; at++) product[at % N][at / N % N] += a[at % N][at / N / N] * b[at / N / N][at / N % N];
}

bool isUpperTriangular(int m[N][N])
{
    int below = 0;
    for (int at = 0; at < N * N; at++) below += at % N < at / N && m[at / N][at % N];
    return !below;
}

static int sum(const int *row, int n) { return n ? *row + sum(row + 1, n - 1) : 0; }

int heaviestRow(int rows, int cols, int cells[rows][cols])
{
    int best = --rows;
    while (rows--)
        if (sum(cells[rows], cols) >= sum(cells[best], cols)) best = rows;
    return best;
}

char *repeat(const char *text, int times)
{
    char *all = calloc(times + 1, strlen(text) + 1), *end = all;
    while (times--) end += sprintf(end, times ? "%s," : "%s", text);
    return all;
}
