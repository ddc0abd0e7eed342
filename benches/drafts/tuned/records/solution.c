#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char title[20];
    int year;
    int copies;
} Book;

typedef struct { int hour, minute; } Time;

/* Lend one copy of the first book with this title. Return false if there is no such book or it has no copies. */
bool lend(Book books[], int count, const char *title)
{
    for (int i = 0; i < count; i++)
        if (strcmp(books[i].title, title) == 0) {
            if (books[i].copies == 0)
                return false;
            books[i].copies--;
            return true;
        }
    return false;
}

/* How many different years the books are from. */
int countYears(const Book books[], int count)
{
    int different = 0;
    for (int i = 0; i < count; i++) {
        bool seen = false;
        for (int j = 0; j < i; j++)
            if (books[j].year == books[i].year)
                seen = true;
        if (!seen)
            different++;
    }
    return different;
}

/* The time on a 24-hour clock so many minutes later. */
Time later(Time now, int delay)
{
    int total = (now.hour * 60 + now.minute + delay) % (24 * 60);
    Time then = {total / 60, total % 60};
    return then;
}

/* Write a time as on a 12-hour clock, such as "12:05 am" or "3:40 pm". */
void formatTime(Time time, char text[16])
{
    int hour = time.hour % 12;
    if (hour == 0)
        hour = 12;
    sprintf(text, "%d:%02d %s", hour, time.minute, time.hour < 12 ? "am" : "pm");
}

/* The fine in cents: none for the first 3 days late, then 20 a day, and never more than 1500. */
int fine(int daysLate)
{
    if (daysLate <= 3)
        return 0;
    int cents = (daysLate - 3) * 20;
    return cents > 1500 ? 1500 : cents;
}
