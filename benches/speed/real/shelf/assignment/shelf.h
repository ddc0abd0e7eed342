/* A library catalogue, kept in a binary search tree that is ordered by id.
 * An empty catalogue is NULL. Do not change this file. */
#ifndef SHELF_H
#define SHELF_H

#define AUTHOR_SIZE 16

typedef struct book {
    int id;                    /* no two books share one */
    char *title;               /* from malloc, and owned by this node */
    char author[AUTHOR_SIZE];
    int year;
    int copies;                /* how many the library owns */
    int onLoan;                /* how many of those are out */
    struct book *left, *right;
} Book;

typedef enum { DONE, NOT_FOUND, DUPLICATE, ALL_OUT, ON_LOAN, NO_MEMORY } Outcome;

typedef struct {
    int titles;          /* nodes in the tree */
    int copies;          /* copies of all titles */
    int oldest;          /* the earliest year */
    int height;          /* nodes on the longest path down from the root */
    double percentOut;   /* copies on loan, as a percentage of all copies */
} Summary;

/* Adds a book as a new leaf, with nothing on loan. The title is copied, and the
 * author is cut to fit. Returns DONE, or else DUPLICATE or NO_MEMORY with the
 * catalogue unchanged. */
Outcome shelfAdd(Book **root, int id, const char *title, const char *author, int year, int copies);

/* Returns the node with this id, or NULL. Follows only one path down. */
Book *shelfFind(Book *root, int id);

/* Lends one copy. Returns DONE, NOT_FOUND or ALL_OUT. */
Outcome shelfLend(Book *root, int id);

/* Removes and frees a book. Returns DONE, NOT_FOUND, or ON_LOAN if a copy is
 * out, in which case the book stays. The tree may take any shape. */
Outcome shelfRemove(Book **root, int id);

/* Stores the ids from low to high inclusive in ascending order, stopping when
 * there are max of them. Returns how many it stored. */
int shelfRange(const Book *root, int low, int high, int ids[], int max);

/* Returns the catalogue's figures, which are all 0 if it is empty. */
Summary shelfSummary(const Book *root);

/* Prints a line for each book in order of id, or "(no books)". The id has four
 * digits, and the line ends with the copies that are in, or with "all out":
 *     0042 Tides, by Anon (1987): 2 of 3 in
 *     0107 Maps, by Anon (2004): all out */
void shelfPrint(const Book *root);

/* Returns a new catalogue, of any shape, with a copy of each book whose title
 * contains the text, in either letter case. The text is never empty. */
Book *shelfSearch(const Book *root, const char *text);

/* Removes and frees each book from before the year that has no copy on loan.
 * Returns how many went. The tree may take any shape. */
int shelfWeed(Book **root, int year);

/* Rearranges the books into a search tree of the least possible height, and
 * returns its root. */
Book *shelfBalance(Book *root);

/* Frees the whole catalogue. */
void shelfFree(Book *root);

#endif
