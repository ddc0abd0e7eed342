/*
 * Stockroom
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <string.h>
#include "stock.h"

/* Returns the index of the first item with this name, or -1 if there is none. */
int findItem(const Item items[], int n, const char *name)
{
    (void)items;
    (void)n;
    (void)name;
    return 0;
}

/* Returns what all the items are worth, in cents. */
long stockValue(const Item items[], int n)
{
    (void)items;
    (void)n;
    return 0;
}

/* Takes as many as are wanted, or all that there are. Returns how many it took. */
int takeItems(Item *item, int wanted)
{
    (void)item;
    (void)wanted;
    return 0;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
