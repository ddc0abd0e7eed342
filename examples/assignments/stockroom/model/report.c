#include <stdio.h>

#include "stock.h"

/* Prints one line, such as "bolt: 3 at $0.25". */
void printItem(const Item *item)
{
    printf("%s: %d at ", item->name, item->count);
    printMoney(item->cents);
    printf("\n");
}

/* Prints each item of which there are fewer than least, as printItem does. Returns how many it printed. */
int printLowStock(const Item items[], int n, int least)
{
    int printed = 0;
    for (int i = 0; i < n; i++) {
        if (items[i].count < least) {
            printItem(&items[i]);
            printed++;
        }
    }
    return printed;
}
