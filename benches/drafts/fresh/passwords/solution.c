#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define MIN_LENGTH 8

/* A strong password has at least 8 characters, with a capital, a small letter and a digit, and no space. */
bool isStrong(const char *password)
{
    bool upper = false, lower = false, digit = false;
    if (strlen(password) < MIN_LENGTH)
        return false;
    for (const char *p = password; *p != '\0'; p++) {
        if (*p == ' ')
            return false;
        if (isupper(*p)) upper = true;
        if (islower(*p)) lower = true;
        if (isdigit(*p)) digit = true;
    }
    return upper && lower && digit;
}

/* Whether two words of lowercase letters have the same letters, each as often. */
bool areAnagrams(const char *first, const char *second)
{
    int counts[26] = {0};
    for (int i = 0; first[i]; i++)
        counts[first[i] - 'a']++;
    for (int i = 0; second[i]; i++)
        counts[second[i] - 'a']--;
    for (int i = 0; i < 26; i++)
        if (counts[i] != 0)
            return false;
    return true;
}

/* Where the part first occurs in the text, or -1. The part is not empty. */
int findPart(const char *text, const char *part)
{
    for (int start = 0; text[start] != '\0'; start++) {
        int i = 0;
        while (part[i] != '\0' && text[start + i] == part[i])
            i++;
        if (part[i] == '\0')
            return start;
    }
    return -1;
}

/* Take every copy of a character out of the text, and return how many went. */
int removeAll(char *text, char unwanted)
{
    int to = 0, from = 0;
    for (; text[from] != '\0'; from++)
        if (text[from] != unwanted)
            text[to++] = text[from];
    text[to] = '\0';
    return from - to;
}
