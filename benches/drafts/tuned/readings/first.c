#include <string.h>

void selectionSort(int values[], int size)
{
    if (size < 2) return;
    int *most = values, kept = values[size - 1];
    for (int *at = values; at < values + size; at++)
        if (*at > *most) most = at;
    values[size - 1] = *most;
    *most = kept;
    selectionSort(values, size - 1);
}

double meanRainfall(const int readings[], int size)
{
    double mean = 0;
    for (int i = 0, used = 0; i < size; i++) {
        if (readings[i] == -999) break;
        if (readings[i] < 0) continue;
        mean += (readings[i] - mean) / ++used;
    }
    return mean;
}

void rotate(int values[], int size, int k)
{
    int copy[size];
    for (int i = 0; i < size; i++) copy[(i + k) % size] = values[i];
    memcpy(values, copy, sizeof copy);
}

void histogram(const int marks[], int size, int bands[10])
{
    for (int band = 0; band < 10; band++) {
        int count = 0;
        for (int i = 0; i < size; i++) count += marks[i] >= 10 * band && marks[i] <= 10 * band + 9 + (band == 9);
        bands[band] = count;
    }
}

int bestStretch(const int values[], int size)
{
    int best = -2147483647;
    for (int start = 0; start < size; start++)
        for (int end = start, sum = 0; end < size; end++)
            if ((sum += values[end]) > best) best = sum;
    return best;
}
