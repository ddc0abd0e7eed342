#include "harness.h"

static void exercise(void)
{
    TIMES(8000) {
        say(hasWon((void *)some_text(9, 9, "XO "), "XO"[between(0, 1)]));
        int *grid = some_numbers(ROWS * COLS, 0, 1), *next = among_junk(), n = between(1, 4);
        say(neighbours((void *)grid, between(0, ROWS - 1), between(0, COLS - 1)));
        step((void *)grid, (void *)next);
        say_numbers(next, ROWS * COLS);
        say(isSymmetric(n, (void *)some_numbers(n * n, 0, 1)));
    }
}
