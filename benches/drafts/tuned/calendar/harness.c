#include "harness.h"

static void exercise(void)
{
    for (int year = 1583; year < 2500; year++)
        for (int month = -2; month < 16; month++) {
            say(isLeapYear(year) + 2 * daysInMonth(month, year));
            for (int day = -2; day < 34 && year % 100 < 5; day++)
                say(isValidDate(day, month, year));
        }
    for (int total = 0; total < 100000; total += between(1, 9)) {
        int *parts = among_junk();
        splitTime(total, parts, parts + 1, parts + 2);
        say_numbers(parts, 3);
    }
}
