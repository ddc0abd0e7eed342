#include <stdio.h>

#include "stock.h"

/* Prints an amount such as $12.05, with no new line. */
void printMoney(long cents)
{
    printf("%s$%ld.%02ld", cents < 0 ? "-" : "", (cents < 0 ? -cents : cents) / 100, (cents < 0 ? -cents : cents) % 100);
}
