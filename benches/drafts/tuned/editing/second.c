#include <ctype.h>
#include <stdbool.h>
#include <string.h>

bool isSourceFile(const char *name) { return *name && (!strcmp(name + 1, ".c") || !strcmp(name + 1, ".h") || isSourceFile(name + 1)); }

void trim(char *line)
{
    int to = 0, kept = 0;
    for (char *from = line; *from; from++)
        if ((to || !isspace(*from)) && !isspace(line[to++] = *from)) kept = to;
    line[kept] = 0;
}

bool isIdentifier(const char *word)
{
    int n = 0;
    while (word[n] == '_' || isalpha(word[n]) || (n && isdigit(word[n]))) n++;
    return n && !word[n];
}

void initials(const char *name, char *letters)
{
    for (char last = ' '; (*letters = 0, *name); last = *name++)
        if (last == ' ' && *name != ' ') *letters++ = *name >= 'a' && *name <= 'z' ? *name - 32 : *name;
}
