#include <ctype.h>
#include <string.h>

int countVowels(const char *text)
{
    int count = 0;
    while ((text = strpbrk(text, "AEIOUaeiou"))) count++, text++;
    return count;
}

int countWords(const char *text)
{
    int words = 0;
    for (size_t i = 0; i < strlen(text); i++) words += !isspace(text[i]) && (i == 0 || isspace(text[i - 1]));
    return words;
}

int isPalindrome(const char *text)
{
    const char *end = text + strlen(text);
    for (const char *at = text; *at; at++) {
        if (!isalpha(*at)) continue;
        do end--; while (!isalpha(*end));
        if (toupper(*at) != toupper(*end)) return 0;
    }
    return 1;
}

void caesar(char *text, int shift)
{
    while (shift-- != 0)
        for (char *at = text; *at; at++)
            if (*at == 'z' || *at == 'Z') *at -= 25;
            else if (isalpha(*at)) ++*at;
}

void runLengths(const char *text, char *out)
{
    int n = 0;
    for (; *text; text++)
        if (n && out[n - 2] == *text && out[n - 1] != '9') out[n - 1]++;
        else out[n++] = *text, out[n++] = '1';
    out[n] = 0;
}
