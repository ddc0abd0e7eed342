#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct { char title[20]; int year; int copies; } Book;
typedef struct { int hour, minute; } Time;

bool lend(Book books[], int count, const char *title)
{
    if (count == 0) return false;
    if (strcmp(title, books->title)) return lend(books + 1, count - 1, title);
    return books->copies > 0 && books->copies--;
}

int countYears(const Book books[], int count)
{
    int repeats = 0;
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++)
            if (books[i].year == books[j].year) {
                repeats++;
                break;
            }
    return count - repeats;
}

Time later(Time now, int delay)
{
    while (delay-- > 0)
        if (++now.minute == 60) now = (Time){(now.hour + 1) % 24, 0};
    return now;
}

void formatTime(Time time, char text[16]) { snprintf(text, 16, "%d:%.2d %cm", (time.hour + 11) % 12 + 1, time.minute, "ap"[time.hour / 12]); }

int fine(int daysLate)
{
    int cents = 0;
    for (int day = 4; day <= daysLate && cents < 1500; day++) cents += 20;
    return cents;
}
