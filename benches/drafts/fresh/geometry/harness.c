#include "harness.h"

static void exercise(void)
{
    TIMES(10000) {
        Point p = {between(-6, 6), between(-6, 6)};
        say(quadrant(p));
        say(contains((Box){between(-5, 3), between(-5, 3), between(0, 7), between(0, 7)}, p));
        int count = between(1, 6);
        say_real(pathLength((Point *)some_numbers(2 * count, -30, 30), count));
        double smaller = 0, larger = 0;
        say(solveQuadratic(between(1, 5), between(-9, 9), between(-9, 9), &smaller, &larger));
        say_real(smaller);
        say_real(larger);
    }
}
