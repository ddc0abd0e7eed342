/* The position of the largest value, or of the first of several. There is at least one value. */
int indexOfMax(const int values[], int n)
{
    int best = 0;
    for (int i = 1; i < n; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

/* The position of the key in a sorted array of distinct values, or -1. */
int binarySearch(const int values[], int n, int key)
{
    int low = 0, high = n - 1;
    while (low <= high) {
        int mid = low + (high - low) / 2;
        if (values[mid] == key)
            return mid;
        if (values[mid] < key)
            low = mid + 1;
        else
            high = mid - 1;
    }
    return -1;
}

/* Keep one of each run of equal neighbours, and return how many are kept. */
int squeeze(int values[], int n)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (i == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

/* Merge two sorted arrays into a third. */
void merge(const int a[], int na, const int b[], int nb, int out[])
{
    int i = 0, j = 0, k = 0;
    while (i < na && j < nb)
        out[k++] = a[i] <= b[j] ? a[i++] : b[j++];
    while (i < na)
        out[k++] = a[i++];
    while (j < nb)
        out[k++] = b[j++];
}

/* The length of the longest run in which each value is 1 more than the last. */
int longestClimb(int count, const int *data)
{
    int longest = 1, run = 1;
    for (int i = 1; i < count; i++) {
        run = data[i] == data[i - 1] + 1 ? run + 1 : 1;
        if (run > longest)
            longest = run;
    }
    return longest;
}
