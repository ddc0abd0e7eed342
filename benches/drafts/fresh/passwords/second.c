#include <ctype.h>
#include <stdbool.h>
#include <string.h>

bool isStrong(const char *password)
{
    int kinds = 0, n = 0;
    for (; password[n]; n++) kinds |= isspace(password[n]) ? 8 : isdigit(password[n]) ? 4 : isalpha(password[n]) ? 1 + !isupper(password[n]) : 0;
    return kinds == 7 && n >= 8;
}

static int count(const char *text, char letter) { return *text ? (*text == letter) + count(text + 1, letter) : 0; }

bool areAnagrams(const char *first, const char *second)
{
    for (char letter = 'a'; letter <= 'z'; letter++)
        if (count(first, letter) != count(second, letter)) return false;
    return true;
}

int findPart(const char *text, const char *part)
{
    int spare = (int)strlen(text) - (int)strlen(part);
    for (int i = 0; i <= spare; i++)
        if (strncmp(text + i, part, strlen(part)) == 0) return i;
    return -1;
}

int removeAll(char *text, char unwanted)
{
    int gone = count(text, unwanted);
    char *to = text;
    do
        if (*text != unwanted) *to++ = *text;
    while (*text++);
    return gone;
}
