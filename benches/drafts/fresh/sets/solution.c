#include <stdbool.h>

/* Whether no value comes twice. */
bool allDifferent(const int a[], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (a[i] == a[j])
                return false;
    return true;
}

/* Copy the even values into `evens`, in their order, and return how many there are. */
int keepEvens(const int a[], int n, int evens[])
{
    int found = 0;
    for (int i = 0; i < n; i++)
        if (a[i] % 2 == 0)
            evens[found++] = a[i];
    return found;
}

/* The value that comes most often, or the smallest of several. */
int mode(const int a[], int n)
{
    int best = a[0], most = 0;
    for (int i = 0; i < n; i++) {
        int times = 0;
        for (int j = 0; j < n; j++)
            if (a[j] == a[i])
                times++;
        if (times > most || (times == most && a[i] < best)) {
            most = times;
            best = a[i];
        }
    }
    return best;
}

/* The first position at which the sums before it and after it are equal, or -1. */
int balancePoint(const int a[], int n)
{
    int before = 0, after = 0;
    for (int i = 0; i < n; i++)
        after += a[i];
    for (int i = 0; i < n; i++) {
        after -= a[i];
        if (before == after)
            return i;
        before += a[i];
    }
    return -1;
}
