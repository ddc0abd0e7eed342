#include "harness.h"

static void exercise(void)
{
    for (int n = 0; n < 22000; n++) {
        say(letterGrade(n % 101));
        say_real(incomeTax(n * 5.0));
        say(postage(n + 1, 0) + 100000LL * postage(n + 1, 1));
    }
    TIMES(2000) {
        Item *items = among_junk();
        int count = between(1, 6);
        for (int i = 0; i < count; i++)
            items[i] = (Item){"pen", between(0, 14), between(0, 99)};
        say(orderTotal(items, count));
        fizzBuzz(between(1, 40));
    }
}
