#include <ctype.h>
#include <stdbool.h>
#include <string.h>

bool isSourceFile(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name && (dot[1] == 'c' || dot[1] == 'h') && !dot[2];
}

void trim(char *line)
{
    while (*line == ' ') memmove(line, line + 1, strlen(line));
    for (char *last; (last = strrchr(line, ' ')) && !last[1];) *last = 0;
}

bool isIdentifier(const char *word)
{
    return *word && !isdigit(*word) && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

void initials(const char *name, char *letters)
{
    while (*(name += strspn(name, " "))) {
        *letters++ = toupper(*name);
        name += strcspn(name, " ");
    }
    *letters = 0;
}
