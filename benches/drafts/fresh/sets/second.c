#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static int order(const void *a, const void *b) { return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b); }

static int longest(const int a[], int n, int *value)
{
    int sorted[n], most = 0;
    qsort(memcpy(sorted, a, sizeof sorted), n, sizeof *a, order);
    for (int i = 0, run = 0; i < n; i++)
        if ((run = i && sorted[i] == sorted[i - 1] ? run + 1 : 1) > most) most = run, *value = sorted[i];
    return most;
}

bool allDifferent(const int a[], int n) { return longest(a, n, &(int){0}) == 1; }

int keepEvens(const int a[], int n, int evens[])
{
    int *to = evens;
    for (const int *end = a + n; a < end; a++)
        if (*a / 2 * 2 == *a) *to++ = *a;
    return to - evens;
}

int mode(const int a[], int n)
{
    int value;
    longest(a, n, &value);
    return value;
}

int balancePoint(const int a[], int n)
{
    int all = 0, found = -1;
    for (int i = 0; i < n; i++) all += a[i];
    for (int after = 0; n--; after += a[n])
        if (2 * after + a[n] == all) found = n;
    return found;
}
