#include <ctype.h>
#include <stdio.h>
#include <string.h>

int countVowels(const char *text)
{
    if (!*text) return 0;
    char c = *text | 32;
    return (isalpha(*text) && (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u')) + countVowels(text + 1);
}

int countWords(const char *text)
{
    char copy[1000];
    int words = 0;
    for (char *word = strtok(strcpy(copy, text), " "); word; word = strtok(NULL, " ")) words++;
    return words;
}

int isPalindrome(const char *text)
{
    char letters[1000];
    int n = 0;
    for (; *text; text++)
        if (isalpha(*text)) letters[n++] = toupper(*text);
    for (int i = 0; i < n; i++)
        if (letters[i] != letters[n - 1 - i]) return 0;
    return 1;
}

void caesar(char *text, int shift)
{
    for (; *text; text++)
        if (isalpha(*text)) {
            int moved = *text + shift;
            *text = moved > (isupper(*text) ? 'Z' : 'z') ? moved - 26 : moved;
        }
}

void runLengths(const char *text, char *out)
{
    *out = 0;
    while (*text) {
        char one[2] = {*text, 0};
        int run = strspn(text, one);
        if (run > 9) run = 9;
        out += sprintf(out, "%c%d", *text, run);
        text += run;
    }
}
