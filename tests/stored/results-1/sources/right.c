#include <stdio.h>

#define SLOTS 4

typedef struct { int tag; int low, high; } Span;

Span spanOf(const int values[SLOTS])
{
    Span span = {0};
    span.low = span.high = values[0];
    for (int i = 1; i < SLOTS; i++) {
        if (values[i] < span.low) span.low = values[i];
        if (values[i] > span.high) span.high = values[i];
    }
    return span;
}

void initials(const char *name, char *to)
{
    for (int i = 0; name[i]; i++)
        if (name[i] != ' ' && (i == 0 || name[i - 1] == ' ')) *to++ = name[i];
    *to = '\0';
}

void halve(void)
{
    int n = 0;
    scanf("%d", &n);
    printf("Half is %.1f\n", n / 2.0);
}
