#include "harness.h"

static void exercise(void)
{
    TIMES(10000) {
        int n = between(1, 14), m = between(1, 9), reach = round % 2 ? 2 : 90;
        int *a = some_numbers(n, -reach, reach), *b = some_numbers(m, -reach, reach), *out = among_junk();
        say(indexOfMax(a, n));
        say(longestClimb(n, a));
        int *copy = memcpy(among_junk(), a, n * sizeof *a), kept = squeeze(copy, n);
        say_numbers(copy, kept);
        merge(in_order(a, n), n, in_order(b, m), m, out);
        say_numbers(out, n + m);
        for (int i = 0; i < n; i++)
            a[i] += i;
        say(binarySearch(a, n, between(0, 1) ? a[between(0, n - 1)] : between(-reach - 1, reach + n)));
    }
}
