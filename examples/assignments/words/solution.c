#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Return how many words the text has. Words are separated by one or more spaces. */
int countWords(const char *text)
{
    int count = 0;
    for (int i = 0; text[i]; i++)
        if (text[i] != ' ' && (i == 0 || text[i - 1] == ' ')) count++;
    return count;
}

/* Return whether the word reads the same backwards, ignoring upper and lower case. */
bool isPalindrome(const char *word)
{
    int last = (int)strlen(word) - 1;
    for (int i = 0; i < last - i; i++)
        if (tolower(word[i]) != tolower(word[last - i])) return false;
    return true;
}

static char rotate(char letter, char first, int key)
{
    return (char)(first + (letter - first + key) % 26);
}

/* Move each letter key places on in the alphabet, wrapping round from z to a. key is 0 to 25. */
void encrypt(char *text, int key)
{
    for (; *text; text++) {
        if (islower(*text)) *text = rotate(*text, 'a', key);
        if (isupper(*text)) *text = rotate(*text, 'A', key);
    }
}

/* Copy from into to, leaving out every unwanted character. */
void copyWithout(char *to, const char *from, char unwanted)
{
    for (; *from; from++)
        if (*from != unwanted) *to++ = *from;
    *to = '\0';
}

/* Print the word in a frame of stars, with one space on each side of it. */
void printFramed(const char *word)
{
    for (int line = 0; line < 3; line++) {
        if (line == 1) printf("* %s *", word);
        else for (size_t i = 0; i < strlen(word) + 4; i++) putchar('*');
        putchar('\n');
    }
}
