/*
 * Stockroom
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdio.h>
#include "stock.h"

/* Prints one line, such as "bolt: 3 at $0.25". */
void printItem(const Item *item)
{
    (void)item;
}

/* Prints each item of which there are fewer than least, as printItem does. Returns how many it printed. */
int printLowStock(const Item items[], int n, int least)
{
    (void)items;
    (void)n;
    (void)least;
    return 0;
}
