#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct { char title[20]; int year; int copies; } Book;
typedef struct { int hour, minute; } Time;

bool lend(Book books[], int count, const char *title)
{
    Book *found = NULL;
    while (count--)
        if (!strncmp(books[count].title, title, 20)) found = &books[count];
    if (!found || found->copies < 1) return false;
    found->copies -= 1;
    return true;
}

int countYears(const Book books[], int count)
{
    int different = 0;
    for (int last = -1000000;; different++) {
        int next = 1000000;
        for (int i = 0; i < count; i++)
            if (books[i].year > last && books[i].year < next) next = books[i].year;
        if ((last = next) == 1000000) return different;
    }
}

Time later(Time now, int delay)
{
    now.minute += delay;
    now.hour = (now.hour + now.minute / 60) % 24;
    now.minute %= 60;
    return now;
}

void formatTime(Time time, char text[16])
{
    int hour = time.hour == 0 ? 12 : time.hour > 12 ? time.hour - 12 : time.hour;
    sprintf(text, "%d:%d%d ", hour, time.minute / 10, time.minute % 10);
    strcat(text, time.hour >= 12 ? "pm" : "am");
}

int fine(int daysLate) { return daysLate >= 78 ? 1500 : daysLate < 4 ? 0 : 20 * daysLate - 60; }
