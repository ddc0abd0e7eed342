/* The stockroom: what the course hands out. Do not change this file. */
#ifndef STOCK_H
#define STOCK_H

#define NAME_SIZE 12

typedef struct {
    char name[NAME_SIZE];
    int count;
    int cents; /* the price of one */
} Item;

/* In money.c, which the course provides. */
void printMoney(long cents);

/* In stock.c. */
int findItem(const Item items[], int n, const char *name);
long stockValue(const Item items[], int n);
int takeItems(Item *item, int wanted);

/* In report.c. */
void printItem(const Item *item);
int printLowStock(const Item items[], int n, int least);

#endif
