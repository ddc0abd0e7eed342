#include <stdio.h>

#define DAYS 7

/* Return the mean of the n values, or 0 if there are none. */
double mean(const int values[], int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) sum += values[i];
    return n > 0 ? sum / n : 0;
}

/* Store the lowest and the highest of the n values. There is at least one. */
void extremes(const int values[], int n, int *low, int *high)
{
    *low = *high = values[0];
    for (int i = 1; i < n; i++) {
        if (values[i] < *low) *low = values[i];
        if (values[i] > *high) *high = values[i];
    }
}

/* Remove each value that is below limit, keeping the order of the rest. Return how many are left. */
int dropBelow(int values[], int n, int limit)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (values[i] >= limit) values[kept++] = values[i];
    return kept;
}

/* Turn each week's daily rainfall into its running total. */
void accumulate(int rain[][DAYS], int weeks)
{
    for (int week = 0; week < weeks; week++)
        for (int day = 1; day < DAYS; day++) rain[week][day] += rain[week][day - 1];
}

/* Read numbers until the input ends, and print "Count: 2" and "Sum: 3.50" on two lines. */
void summarise(void)
{
    int count = 0;
    double value, sum = 0;
    while (scanf("%lf", &value) == 1) {
        count++;
        sum += value;
    }
    printf("Count: %d\nSum: %.2f\n", count, sum);
}
