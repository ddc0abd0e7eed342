#include "harness.h"

static void exercise(void)
{
    const char *titles[] = {"Emma", "Dune", "Dun", "dune", "Ulysses"};
    TIMES(6000) {
        Book *books = among_junk();
        int count = between(1, 7);
        for (int i = 0; i < count; i++) {
            books[i] = (Book){"", between(1990, 1995), between(0, 3)};
            strcpy(books[i].title, ONE_OF(titles));
        }
        say(countYears(books, count));
        say(lend(books, count, ONE_OF(titles)));
        for (int i = 0; i < count; i++)
            say(books[i].copies);
        Time now = {between(0, 23), between(0, 59)}, then = later(now, between(0, 3000));
        char *text = among_junk();
        formatTime(now, text);
        say_text(text);
        say(then.hour * 100 + then.minute);
        say(fine(round % 120));
    }
}
