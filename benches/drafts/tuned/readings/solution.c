/* Sort the values into ascending order. */
void selectionSort(int values[], int size)
{
    for (int i = 0; i < size - 1; i++) {
        int least = i;
        for (int j = i + 1; j < size; j++)
            if (values[j] < values[least])
                least = j;
        int kept = values[i];
        values[i] = values[least];
        values[least] = kept;
    }
}

/* The mean of the readings before the first -999, leaving out any that are negative. It is 0 if there are none. */
double meanRainfall(const int readings[], int size)
{
    int sum = 0, used = 0;
    for (int i = 0; i < size && readings[i] != -999; i++)
        if (readings[i] >= 0) {
            sum += readings[i];
            used++;
        }
    return used == 0 ? 0 : (double)sum / used;
}

/* Move each value k places to the right, going round at the end. k is 0 or more. */
void rotate(int values[], int size, int k)
{
    for (int turn = 0; turn < k % size; turn++) {
        int last = values[size - 1];
        for (int i = size - 1; i > 0; i--)
            values[i] = values[i - 1];
        values[0] = last;
    }
}

/* Count the marks in each band of ten: 0 to 9, 10 to 19 and so on. 100 goes with the nineties. */
void histogram(const int marks[], int size, int bands[10])
{
    for (int band = 0; band < 10; band++)
        bands[band] = 0;
    for (int i = 0; i < size; i++)
        bands[marks[i] == 100 ? 9 : marks[i] / 10]++;
}

/* The largest sum of one or more neighbouring values. */
int bestStretch(const int values[], int size)
{
    int best = values[0], here = values[0];
    for (int i = 1; i < size; i++) {
        here = here > 0 ? here + values[i] : values[i];
        if (here > best)
            best = here;
    }
    return best;
}
