#include "harness.h"

static void exercise(void)
{
    const char *words[] = {"north", "east", "south", "west", "quit", "", "nort", "quits", "East", "up", "zzz", "a"};
    const char *alphabets[] = {"()", "[]{}", "()[]{}", "()[]{}a z|"};
    TIMES(30000) {
        say(isBalanced(some_text(0, 8, ONE_OF(alphabets))));
        say(command(ONE_OF(words)));
        say(passesLuhn(some_text(1, 16, "0123456789")));
        int result = 77;
        say(calculate(between(-20, 20), "+-*/%,.x"[between(0, 7)], between(-5, 5), &result));
        say(result);
    }
}
