#include "harness.h"

static void exercise(void)
{
    TIMES(4000) {
        int *product = among_junk(), *m = some_numbers(N * N, -3, 3), rows = between(1, 5), cols = between(1, 5);
        multiply((void *)m, (void *)some_numbers(N * N, -9, 9), (void *)product);
        say_numbers(product, N * N);
        for (int at = 0; at < N * N; at++)
            m[at] *= at % N >= at / N || between(0, 7) == 0;
        say(isUpperTriangular((void *)m));
        say(heaviestRow(rows, cols, (void *)some_numbers(rows * cols, -4, 4)));
        say_text(repeat(some_text(0, 5, "ab c"), between(0, 6)));
    }
}
