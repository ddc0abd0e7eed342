/*
 * Tally
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tally.h"

/* Define the struct that the header names here, with whatever fields you need. */

Tally *tallyCreate(void)
{
    return 0;
}

int tallyAdd(Tally *tally, const char *word, int amount)
{
    (void)tally;
    (void)word;
    (void)amount;
    return 0;
}

int tallyAddText(Tally *tally, const char *text)
{
    (void)tally;
    (void)text;
    return 0;
}

int tallyCount(const Tally *tally, const char *word)
{
    (void)tally;
    (void)word;
    return 0;
}

int tallySize(const Tally *tally)
{
    (void)tally;
    return 0;
}

bool tallyRemove(Tally *tally, const char *word)
{
    (void)tally;
    (void)word;
    return 0;
}

int tallyPrune(Tally *tally, int least)
{
    (void)tally;
    (void)least;
    return 0;
}

char *tallyCommonest(const Tally *tally)
{
    (void)tally;
    return 0;
}

char **tallyComplete(const Tally *tally, const char *prefix, int *count)
{
    (void)tally;
    (void)prefix;
    (void)count;
    return 0;
}

void tallyMerge(Tally *tally, const Tally *other)
{
    (void)tally;
    (void)other;
}

void tallyPrintTop(const Tally *tally, int most)
{
    (void)tally;
    (void)most;
}

void tallyFree(Tally *tally)
{
    (void)tally;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
