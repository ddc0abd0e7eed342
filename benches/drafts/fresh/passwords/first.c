#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has(const char *text, char least, char most) { return *text && ((*text >= least && *text <= most) || has(text + 1, least, most)); }

bool isStrong(const char *password)
{
    return strlen(password) > 7 && !has(password, ' ', ' ') && has(password, 'A', 'Z') && has(password, 'a', 'z') && has(password, '0', '9');
}

static int order(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

bool areAnagrams(const char *first, const char *second)
{
    char a[200], b[200];
    qsort(strcpy(a, first), strlen(first), 1, order);
    qsort(strcpy(b, second), strlen(second), 1, order);
    return !strcmp(a, b);
}

int findPart(const char *text, const char *part)
{
    const char *at = strstr(text, part);
    return at ? at - text : -1;
}

int removeAll(char *text, char unwanted)
{
    int gone = 0;
    for (; (text = strchr(text, unwanted)); gone++) memmove(text, text + 1, strlen(text));
    return gone;
}
