int indexOfMax(const int values[], int n)
{
    int best = n - 1;
    while (n--)
        if (values[n] >= values[best]) best = n;
    return best;
}

int binarySearch(const int values[], int n, int key)
{
    int low = 0, end = n;
    while (low < end)
        if (values[(low + end) / 2] < key) low = (low + end) / 2 + 1;
        else end = (low + end) / 2;
    return low < n && values[low] == key ? low : -1;
}

int squeeze(int values[], int n)
{
    int *to = values;
    for (int i = 0; i < n; i++)
        if (i + 1 == n || values[i] != values[i + 1]) *to++ = values[i];
    return to - values;
}

void merge(const int a[], int na, const int b[], int nb, int out[])
{
    while (na + nb) {
        int last = na + nb - 1;
        out[last] = !nb || (na && a[na - 1] > b[nb - 1]) ? a[--na] : b[--nb];
    }
}

int longestClimb(int count, const int *data)
{
    int best = 0, start = 0;
    for (int i = 1; i <= count; i++)
        if (i == count || data[i] - 1 != data[i - 1]) {
            best = i - start > best ? i - start : best;
            start = i;
        }
    return best;
}
