#include <stdbool.h>

/* Whether a year of the Gregorian calendar has 366 days. */
bool isLeapYear(int year)
{
    return (year % 4 == 0 && year % 100 != 0) || year % 400 == 0;
}

/* The number of days in a month, or 0 if the month is not 1 to 12. */
int daysInMonth(int month, int year)
{
    if (month < 1 || month > 12)
        return 0;
    switch (month) {
    case 2:
        return isLeapYear(year) ? 29 : 28;
    case 4:
    case 6:
    case 9:
    case 11:
        return 30;
    default:
        return 31;
    }
}

/* Whether the three numbers make a date. */
bool isValidDate(int day, int month, int year)
{
    if (day < 1)
        return false;
    return day <= daysInMonth(month, year);
}

/* Split a duration into whole hours, minutes and the seconds that are left. */
void splitTime(int total, int *hours, int *minutes, int *seconds)
{
    *hours = total / 3600;
    *minutes = total % 3600 / 60;
    *seconds = total % 60;
}
