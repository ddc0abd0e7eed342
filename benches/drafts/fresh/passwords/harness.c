#include "harness.h"

static void exercise(void)
{
    const char *alphabets[] = {"aA1", "abcXYZ09!", "abzAZ059 _#"};
    TIMES(20000) {
        say(isStrong(some_text(0, 12, ONE_OF(alphabets))));
        const char *letters = round % 3 ? "abz" : "abcdefghijklmnopqrstuvwxyz";
        say(areAnagrams(some_text(0, 4, letters), some_text(0, 4, letters)));
        say(findPart(some_text(0, 10, "abC"), some_text(1, 3, "abC")));
        char *text = some_text(0, 9, "abC ");
        say(removeAll(text, "abC "[between(0, 3)]));
        say_text(text);
    }
}
