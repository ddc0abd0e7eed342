#include <stdbool.h>

bool isLeapYear(int year) { return year % 100 ? year % 4 == 0 : year % 400 == 0; }

int daysInMonth(int month, int year)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month >= 1 && month <= 12 ? days[month - 1] + (month == 2 && isLeapYear(year)) : 0;
}

bool isValidDate(int day, int month, int year) { return day > 0 && day < daysInMonth(month, year) + 1; }

void splitTime(int total, int *hours, int *minutes, int *seconds)
{
    *hours = *minutes = 0;
    for (; total >= 3600; total -= 3600) ++*hours;
    for (; total >= 60; total -= 60) ++*minutes;
    *seconds = total;
}
