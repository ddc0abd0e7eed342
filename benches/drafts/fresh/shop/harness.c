#include "harness.h"

static void exercise(void)
{
    TIMES(5000) {
        int days = between(1, 10);
        say(countCoins(round));
        say(ticketPrice(round % 101, between(0, 1)));
        say(bestProfit(some_numbers(days, 1, round % 2 ? 5 : 90), days));
        say(yearsToReach(between(10, 300), between(0, 900)));
    }
}
