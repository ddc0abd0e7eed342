#include <ctype.h>
#include <string.h>

/* How many of the letters are vowels, in either case. */
int countVowels(const char *text)
{
    int count = 0;
    for (int i = 0; text[i] != '\0'; i++)
        if (strchr("aeiou", tolower(text[i])))
            count++;
    return count;
}

/* Words are separated by one or more spaces. */
int countWords(const char *text)
{
    int words = 0, inside = 0;
    for (; *text; text++) {
        if (*text == ' ') {
            inside = 0;
        } else if (!inside) {
            inside = 1;
            words++;
        }
    }
    return words;
}

/* Return 1 if the letters read the same both ways, whatever their case, and 0 if not. Ignore all else. */
int isPalindrome(const char *text)
{
    int left = 0, right = (int)strlen(text) - 1;
    while (left < right) {
        if (!isalpha(text[left]))
            left++;
        else if (!isalpha(text[right]))
            right--;
        else if (tolower(text[left++]) != tolower(text[right--]))
            return 0;
    }
    return 1;
}

/* Move each letter `shift` places on in the alphabet, going round at the end. The shift is 0 to 25. */
void caesar(char *text, int shift)
{
    for (int i = 0; text[i]; i++) {
        if (text[i] >= 'a' && text[i] <= 'z')
            text[i] = 'a' + (text[i] - 'a' + shift) % 26;
        else if (text[i] >= 'A' && text[i] <= 'Z')
            text[i] = 'A' + (text[i] - 'A' + shift) % 26;
    }
}

/* Write each run as its character and its length, so that "aaab" gives "a3b1". A run ends after 9. */
void runLengths(const char *text, char *out)
{
    int at = 0;
    for (int i = 0; text[i];) {
        int run = 1;
        while (text[i + run] == text[i] && run < 9)
            run++;
        out[at++] = text[i];
        out[at++] = '0' + run;
        i += run;
    }
    out[at] = '\0';
}
