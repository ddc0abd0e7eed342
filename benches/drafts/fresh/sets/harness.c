#include "harness.h"

static void exercise(void)
{
    TIMES(10000) {
        int n = between(1, 10), reach = round % 3 ? 3 : 40, *a = some_numbers(n, -reach, reach), *evens = among_junk();
        say(allDifferent(a, n));
        say_numbers(evens, keepEvens(a, n, evens));
        say(mode(a, n));
        say(balancePoint(a, n));
    }
}
