/* Library catalogue. shelf.h says what each function must do. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shelf.h"

Outcome shelfAdd(Book **root, int id, const char *title, const char *author, int year, int copies)
{
    /* TODO */
    return NOT_FOUND;
}

Book *shelfFind(Book *root, int id)
{
    /* TODO */
    return NULL;
}

Outcome shelfLend(Book *root, int id)
{
    /* TODO */
    return NOT_FOUND;
}

Outcome shelfRemove(Book **root, int id)
{
    /* TODO */
    return NOT_FOUND;
}

int shelfRange(const Book *root, int low, int high, int ids[], int max)
{
    /* TODO */
    return 0;
}

Summary shelfSummary(const Book *root)
{
    /* TODO */
    return (Summary){ 0 };
}

void shelfPrint(const Book *root)
{
    /* TODO */
}

Book *shelfSearch(const Book *root, const char *text)
{
    /* TODO */
    return NULL;
}

int shelfWeed(Book **root, int year)
{
    /* TODO */
    return 0;
}

Book *shelfBalance(Book *root)
{
    /* TODO */
    return NULL;
}

void shelfFree(Book *root)
{
    /* TODO */
}
