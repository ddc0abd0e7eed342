#include "harness.h"

static void exercise(void)
{
    const char *alphabets[] = {"aA b", "aaaaaaaaab", "abB,1", "abcdefghijklmnopqrstuvwxyzABEIOUYZ @[`{09.,"};
    TIMES(20000) {
        char *text = some_text(0, round % 2 ? 6 : 25, ONE_OF(alphabets)), *out = among_junk();
        say(countVowels(text));
        say(countWords(text));
        say(isPalindrome(text));
        runLengths(text, out);
        say_text(out);
        caesar(text, between(0, 25));
        say_text(text);
    }
}
