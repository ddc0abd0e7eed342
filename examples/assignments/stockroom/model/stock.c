#include <string.h>

#include "stock.h"

/* Returns the index of the first item with this name, or -1 if there is none. */
int findItem(const Item items[], int n, const char *name)
{
    for (int i = 0; i < n; i++) {
        if (strcmp(items[i].name, name) == 0) return i;
    }
    return -1;
}

/* Returns what all the items are worth, in cents. */
long stockValue(const Item items[], int n)
{
    long total = 0;
    for (int i = 0; i < n; i++) total += (long)items[i].count * items[i].cents;
    return total;
}

/* Takes as many as are wanted, or all that there are. Returns how many it took. */
int takeItems(Item *item, int wanted)
{
    int taken = wanted < item->count ? wanted : item->count;
    item->count -= taken;
    return taken;
}
