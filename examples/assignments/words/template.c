/*
 * Words
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Return how many words the text has. Words are separated by one or more spaces. */
int countWords(const char *text)
{
    (void)text;
    return 0;
}

/* Return whether the word reads the same backwards, ignoring upper and lower case. */
bool isPalindrome(const char *word)
{
    (void)word;
    return 0;
}

/* Move each letter key places on in the alphabet, wrapping round from z to a. key is 0 to 25. */
void encrypt(char *text, int key)
{
    (void)text;
    (void)key;
}

/* Copy from into to, leaving out every unwanted character. */
void copyWithout(char *to, const char *from, char unwanted)
{
    (void)to;
    (void)from;
    (void)unwanted;
}

/* Print the word in a frame of stars, with one space on each side of it. */
void printFramed(const char *word)
{
    (void)word;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
