#include <stdlib.h>
#include <string.h>

static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int indexOfMax(const int values[], int n)
{
    if (n == 1) return 0;
    int earlier = indexOfMax(values, n - 1);
    return values[n - 1] > values[earlier] ? n - 1 : earlier;
}

int binarySearch(const int values[], int n, int key)
{
    const int *found = bsearch(&key, values, n, sizeof key, order);
    return found ? found - values : -1;
}

int squeeze(int values[], int n)
{
    for (int i = n - 1; i > 0; i--)
        if (values[i] == values[i - 1]) {
            memmove(values + i - 1, values + i, (n - i) * sizeof *values);
            values[--n] = 0;
        }
    return n;
}

void merge(const int a[], int na, const int b[], int nb, int out[])
{
    memcpy(out, a, na * sizeof *a);
    memcpy(out + na, b, nb * sizeof *b);
    qsort(out, na + nb, sizeof *out, order);
}

int longestClimb(int count, const int *data)
{
    int longest = 0;
    for (int start = 0; start < count; start++)
        for (int end = start; end < count && data[end] - data[start] == end - start; end++)
            if (end - start >= longest) longest = end - start + 1;
    return longest;
}
