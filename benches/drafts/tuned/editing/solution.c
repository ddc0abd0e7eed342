#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Whether the name ends in ".c" or ".h", with something before that. */
bool isSourceFile(const char *name)
{
    size_t length = strlen(name);
    if (length < 3)
        return false;
    return strcmp(name + length - 2, ".c") == 0 || strcmp(name + length - 2, ".h") == 0;
}

/* Take the spaces off both ends. */
void trim(char *line)
{
    int start = 0, end = strlen(line);
    while (line[start] == ' ')
        start++;
    while (end > start && line[end - 1] == ' ')
        end--;
    for (int i = start; i < end; i++)
        line[i - start] = line[i];
    line[end - start] = '\0';
}

/* Whether it is a letter or _ and then any letters, digits and _. */
bool isIdentifier(const char *word)
{
    if (!isalpha(word[0]) && word[0] != '_')
        return false;
    for (int i = 1; word[i] != '\0'; i++)
        if (!isalnum(word[i]) && word[i] != '_')
            return false;
    return true;
}

/* Write the first character of each word, in capitals. Words are separated by spaces. */
void initials(const char *name, char *letters)
{
    int n = 0;
    for (int i = 0; name[i] != '\0'; i++)
        if (name[i] != ' ' && (i == 0 || name[i - 1] == ' '))
            letters[n++] = toupper(name[i]);
    letters[n] = '\0';
}
