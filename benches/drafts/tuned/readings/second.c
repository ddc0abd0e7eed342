#include <string.h>

static void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
static void reverse(int *start, int *end) { while (start < --end) swap(start++, end); }

void selectionSort(int values[], int size)
{
    for (int i = 0; i < size; i++)
        for (int j = i; j < size; j++)
            if (values[i] > values[j]) swap(values + i, values + j);
}

double meanRainfall(const int readings[], int size)
{
    int end = 0, used = 0;
    double sum = 0;
    while (end < size && readings[end] != -999) end++;
    while (end--)
        if (readings[end] > -1) sum += readings[end], used++;
    return used ? sum / used : 0;
}

void rotate(int values[], int size, int k)
{
    while (k >= size) k -= size;
    reverse(values, values + size);
    if (k) reverse(values, values + k);
    reverse(values + k, values + size);
}

void histogram(const int marks[], int size, int bands[10])
{
    memset(bands, 0, 10 * sizeof *bands);
    while (size--) bands[marks[size] >= 90 ? 9 : marks[size] / 10] += 1;
}

int bestStretch(const int values[], int size)
{
    int best = values[0], sum = 0, least = 0;
    for (int i = 0; i < size; i++) {
        sum += values[i];
        if (sum - least > best) best = sum - least;
        if (sum < least) least = sum;
    }
    return best;
}
