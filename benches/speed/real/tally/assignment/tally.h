/* A tally: a hash table from words to counts. Do not change this file. */
#ifndef TALLY_H
#define TALLY_H

#include <stdbool.h>

/* You choose the fields. A tally keeps its own copy of each word, and every count is above 0. */
typedef struct tally Tally;

/* A new, empty tally, or NULL if there is no memory. */
Tally *tallyCreate(void);

/* Adds an amount above 0 to a word's count, and returns the new count. With no memory it changes
   nothing and returns -1. The table must grow, so that this takes constant time on average. */
int tallyAdd(Tally *tally, const char *word, int amount);

/* Adds 1 for each run of letters in the text, in lower case. Returns the number of runs. */
int tallyAddText(Tally *tally, const char *text);

/* A word's count, or 0 if it is not there. */
int tallyCount(const Tally *tally, const char *word);

/* The number of different words. */
int tallySize(const Tally *tally);

/* Removes a word. Returns whether it was there. */
bool tallyRemove(Tally *tally, const char *word);

/* Removes each word whose count is below `least`. Returns how many it removed. */
int tallyPrune(Tally *tally, int least);

/* A copy, from malloc, of the word with the highest count, or NULL for an empty tally.
   Of equal counts, the word that is first in the alphabet wins. */
char *tallyCommonest(const Tally *tally);

/* Copies of the words that start with the prefix, in alphabetical order. The array and each word
   are from malloc. With no such word it returns NULL. It stores their number in `count`. */
char **tallyComplete(const Tally *tally, const char *prefix, int *count);

/* Adds all the counts of another tally, which stays as it is. */
void tallyMerge(Tally *tally, const Tally *other);

/* Prints at most `most` lines such as "1. cat 12", from the highest count down and then in
   alphabetical order. If words are left over, a last line says "and 3 more". */
void tallyPrintTop(const Tally *tally, int most);

/* Frees the tally and all that it holds. */
void tallyFree(Tally *tally);

#endif
