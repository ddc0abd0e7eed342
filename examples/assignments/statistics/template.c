/*
 * Statistics
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdio.h>
#define DAYS 7

/* Return the mean of the n values, or 0 if there are none. */
double mean(const int values[], int n)
{
    (void)values;
    (void)n;
    return 0;
}

/* Store the lowest and the highest of the n values. There is at least one. */
void extremes(const int values[], int n, int *low, int *high)
{
    (void)values;
    (void)n;
    (void)low;
    (void)high;
}

/* Remove each value that is below limit, keeping the order of the rest. Return how many are left. */
int dropBelow(int values[], int n, int limit)
{
    (void)values;
    (void)n;
    (void)limit;
    return 0;
}

/* Turn each week's daily rainfall into its running total. */
void accumulate(int rain[][DAYS], int weeks)
{
    (void)rain;
    (void)weeks;
}

/* Read numbers until the input ends, and print "Count: 2" and "Sum: 3.50" on two lines. */
void summarise(void)
{
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
