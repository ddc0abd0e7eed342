#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shelf.h"

/* The link that leads to this id, or the empty one where it belongs. */
static Book **linkTo(Book **link, int id)
{
    while (*link && (*link)->id != id)
        link = id < (*link)->id ? &(*link)->left : &(*link)->right;
    return link;
}

Outcome shelfAdd(Book **root, int id, const char *title, const char *author, int year, int copies)
{
    Book **link = linkTo(root, id);
    if (*link)
        return DUPLICATE;
    Book *book = malloc(sizeof *book);
    if (!book)
        return NO_MEMORY;
    *book = (Book){ .id = id, .title = strdup(title), .year = year, .copies = copies };
    if (!book->title) {
        free(book);
        return NO_MEMORY;
    }
    snprintf(book->author, sizeof book->author, "%s", author);
    *link = book;
    return DONE;
}

Book *shelfFind(Book *root, int id)
{
    return *linkTo(&root, id);
}

Outcome shelfLend(Book *root, int id)
{
    Book *book = *linkTo(&root, id);
    if (!book)
        return NOT_FOUND;
    if (book->onLoan == book->copies)
        return ALL_OUT;
    book->onLoan++;
    return DONE;
}

/* Frees the node at this link. Its predecessor takes its place. */
static void discard(Book **link)
{
    Book *book = *link;
    if (!book->left) {
        *link = book->right;
    } else {
        Book **last = &book->left;
        while ((*last)->right)
            last = &(*last)->right;
        Book *heir = *last;
        *last = heir->left;
        heir->left = book->left;
        heir->right = book->right;
        *link = heir;
    }
    free(book->title);
    free(book);
}

Outcome shelfRemove(Book **root, int id)
{
    Book **link = linkTo(root, id);
    if (!*link)
        return NOT_FOUND;
    if ((*link)->onLoan > 0)
        return ON_LOAN;
    discard(link);
    return DONE;
}

int shelfRange(const Book *root, int low, int high, int ids[], int max)
{
    if (!root)
        return 0;
    int count = low < root->id ? shelfRange(root->left, low, high, ids, max) : 0;
    if (count < max && low <= root->id && root->id <= high)
        ids[count++] = root->id;
    if (root->id < high)
        count += shelfRange(root->right, low, high, ids + count, max - count);
    return count;
}

static int survey(const Book *book, int depth, Summary *summary)
{
    if (!book)
        return 0;
    if (summary->titles++ == 0 || book->year < summary->oldest)
        summary->oldest = book->year;
    if (depth > summary->height)
        summary->height = depth;
    summary->copies += book->copies;
    int out = survey(book->left, depth + 1, summary);
    return out + book->onLoan + survey(book->right, depth + 1, summary);
}

Summary shelfSummary(const Book *root)
{
    Summary summary = { 0 };
    int out = survey(root, 1, &summary);
    if (summary.copies > 0)
        summary.percentOut = 100.0 * out / summary.copies;
    return summary;
}

void shelfPrint(const Book *root)
{
    if (!root) {
        puts("(no books)");
        return;
    }
    if (root->left)
        shelfPrint(root->left);
    printf("%04d %s, by %s (%d): ", root->id, root->title, root->author, root->year);
    if (root->onLoan == root->copies)
        puts("all out");
    else
        printf("%d of %d in\n", root->copies - root->onLoan, root->copies);
    if (root->right)
        shelfPrint(root->right);
}

static void gather(const Book *book, const char *text, Book **found)
{
    if (!book)
        return;
    for (const char *at = book->title; *at; at++)
        if (strncasecmp(at, text, strlen(text)) == 0) {
            if (shelfAdd(found, book->id, book->title, book->author, book->year, book->copies) == DONE)
                shelfFind(*found, book->id)->onLoan = book->onLoan;
            break;
        }
    gather(book->left, text, found);
    gather(book->right, text, found);
}

Book *shelfSearch(const Book *root, const char *text)
{
    Book *found = NULL;
    gather(root, text, &found);
    return found;
}

int shelfWeed(Book **root, int year)
{
    Book *book = *root;
    if (!book)
        return 0;
    int gone = shelfWeed(&book->left, year) + shelfWeed(&book->right, year);
    if (book->year >= year || book->onLoan > 0)
        return gone;
    discard(root);
    return gone + 1;
}

/* Puts the tree's nodes in front of a list that is linked through right. */
static int flatten(Book *book, Book **list)
{
    if (!book)
        return 0;
    int count = flatten(book->right, list);
    book->right = *list;
    *list = book;
    return count + 1 + flatten(book->left, list);
}

static Book *rebuild(Book **list, int count)
{
    if (count == 0)
        return NULL;
    Book *left = rebuild(list, count / 2);
    Book *book = *list;
    *list = book->right;
    book->left = left;
    book->right = rebuild(list, count - count / 2 - 1);
    return book;
}

Book *shelfBalance(Book *root)
{
    Book *list = NULL;
    int count = flatten(root, &list);
    return rebuild(&list, count);
}

void shelfFree(Book *root)
{
    if (!root)
        return;
    shelfFree(root->left);
    shelfFree(root->right);
    free(root->title);
    free(root);
}
