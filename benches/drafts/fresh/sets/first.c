#include <stdbool.h>

static int count(const int a[], int n, int value) { return n ? (*a == value) + count(a + 1, n - 1, value) : 0; }
static int sum(const int a[], int n) { return n ? *a + sum(a + 1, n - 1) : 0; }

bool allDifferent(const int a[], int n) { return n == 0 || (count(a, n, *a) == 1 && allDifferent(a + 1, n - 1)); }

int keepEvens(const int a[], int n, int evens[])
{
    if (n == 0) return 0;
    int found = keepEvens(a, n - 1, evens);
    if (!(a[n - 1] & 1)) evens[found++] = a[n - 1];
    return found;
}

int mode(const int a[], int n)
{
    int best = a[n - 1];
    for (int i = 0; i < n; i++) {
        int lead = count(a, n, a[i]) - count(a, n, best);
        if (lead ? lead > 0 : a[i] < best) best = a[i];
    }
    return best;
}

int balancePoint(const int a[], int n)
{
    for (int i = 0; i < n; i++)
        if (sum(a, i) == sum(a + i + 1, n - i - 1)) return i;
    return -1;
}
