#include "harness.h"

static void exercise(void)
{
    TIMES(4000) {
        unsigned value = (unsigned)between(0, 65535) << between(0, 16);
        say(countBits(value));
        say(setBit(value, between(0, 31), between(0, 1)));
        char *digits = among_junk();
        toBase(between(0, round % 2 ? 40 : 1000000), between(2, 16), digits);
        say_text(digits);
        say(collatzSteps(round + 1));
        say(power(between(-9, 9), between(0, 12)));
    }
}
