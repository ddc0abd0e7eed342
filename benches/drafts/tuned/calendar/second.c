#include <stdbool.h>

bool isLeapYear(int year)
{
    if ((year & 3) != 0) return false;
    if (year % 25 != 0) return true;
    return (year & 15) == 0;
}

int daysInMonth(int month, int year)
{
    if (month == 2) return 28 + isLeapYear(year);
    if (month <= 0 || month >= 13) return 0;
    return 30 + (month + month / 8) % 2;
}

bool isValidDate(int day, int month, int year)
{
    for (int each = 1; each <= daysInMonth(month, year); each++)
        if (each == day) return true;
    return false;
}

void splitTime(int total, int *hours, int *minutes, int *seconds)
{
    unsigned all = total;
    *seconds = all % 60;
    all /= 60;
    *minutes = all % 60;
    *hours = all / 60;
}
