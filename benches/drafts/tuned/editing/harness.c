#include "harness.h"

static void exercise(void)
{
    TIMES(20000) {
        say(isSourceFile(some_text(0, 5, round % 2 ? ".ch" : "..chmo")));
        say(isIdentifier(some_text(0, 5, "azAZ_09 -$")));
        char *line = some_text(0, 9, "  aB1"), *letters = among_junk();
        initials(line, letters);
        say_text(letters);
        trim(line);
        say_text(line);
    }
}
