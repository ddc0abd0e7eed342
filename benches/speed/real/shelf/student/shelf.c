// Library catalogue project
// The books are kept in a BST, with smaller ids on the left.

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shelf.h"

// makes one node, or gives NULL if malloc fails
Book *makeBook(int id, const char *title, const char *author, int year, int copies) {
    Book *b = malloc(sizeof(Book));
    if (b == NULL) {
        return NULL;
    }
    b->title = malloc(strlen(title) + 1);
    if (b->title == NULL) {
        free(b);
        return NULL;
    }
    strcpy(b->title, title);
    strncpy(b->author, author, AUTHOR_SIZE - 1);
    b->author[AUTHOR_SIZE - 1] = '\0';
    b->id = id;
    b->year = year;
    b->copies = copies;
    b->onLoan = 0;
    b->left = NULL;
    b->right = NULL;
    return b;
}

Outcome shelfAdd(Book **root, int id, const char *title, const char *author, int year, int copies) {
    Book *parent = NULL;
    Book *curr = *root;

    // walk down to where it should go
    while (curr != NULL) {
        if (curr->id == id) {
            return DUPLICATE;
        }
        parent = curr;
        if (id < curr->id) {
            curr = curr->left;
        } else {
            curr = curr->right;
        }
    }

    Book *newBook = makeBook(id, title, author, year, copies);
    if (newBook == NULL) {
        return NO_MEMORY;
    }

    if (parent == NULL) {
        *root = newBook;
    } else if (id < parent->id) {
        parent->left = newBook;
    } else {
        parent->right = newBook;
    }
    return DONE;
}

Book *shelfFind(Book *root, int id) {
    if (root == NULL) {
        return NULL;
    }
    if (id == root->id) {
        return root;
    }
    if (id < root->id) {
        return shelfFind(root->left, id);
    }
    return shelfFind(root->right, id);
}

Outcome shelfLend(Book *root, int id) {
    Book *wanted = shelfFind(root, id);
    if (wanted == NULL) {
        return NOT_FOUND;
    }
    if (wanted->onLoan >= wanted->copies) {
        return ALL_OUT;
    }
    wanted->onLoan = wanted->onLoan + 1;
    return DONE;
}

// deletes the top node of a subtree and returns the new top
Book *deleteTop(Book *top) {
    // no children, or only one
    if (top->left == NULL || top->right == NULL) {
        Book *child = top->left;
        if (child == NULL) {
            child = top->right;
        }
        free(top->title);
        free(top);
        return child;
    }

    // two children: move the successor's data up here
    Book *above = top;
    Book *next = top->right;
    while (next->left != NULL) {
        above = next;
        next = next->left;
    }
    free(top->title); // the old title is not needed now
    top->title = next->title;
    top->id = next->id;
    strcpy(top->author, next->author);
    top->year = next->year;
    top->copies = next->copies;
    top->onLoan = next->onLoan;

    if (above == top) {
        above->right = next->right;
    } else {
        above->left = next->right;
    }
    free(next);
    return top;
}

Outcome shelfRemove(Book **root, int id) {
    Book *here = *root;
    if (here == NULL) {
        return NOT_FOUND;
    }
    if (id < here->id) {
        return shelfRemove(&here->left, id);
    }
    if (id > here->id) {
        return shelfRemove(&here->right, id);
    }
    if (here->onLoan > 0) {
        return ON_LOAN;
    }
    *root = deleteTop(here);
    return DONE;
}

// in-order walk, where count is how many are stored so far
void rangeHelper(const Book *node, int low, int high, int ids[], int max, int *count) {
    if (node == NULL) {
        return;
    }
    rangeHelper(node->left, low, high, ids, max, count);
    if (node->id >= low && node->id <= high) {
        if (*count < max) {
            ids[*count] = node->id;
            (*count)++;
        }
    }
    rangeHelper(node->right, low, high, ids, max, count);
}

int shelfRange(const Book *root, int low, int high, int ids[], int max) {
    int stored = 0;
    rangeHelper(root, low, high, ids, max, &stored);
    return stored;
}

int countBooks(const Book *node) {
    if (node == NULL) {
        return 0;
    }
    return 1 + countBooks(node->left) + countBooks(node->right);
}

int treeHeight(const Book *node) {
    if (node == NULL) {
        return 0;
    }
    int leftHeight = treeHeight(node->left);
    int rightHeight = treeHeight(node->right);
    if (leftHeight > rightHeight) {
        return leftHeight + 1;
    }
    return rightHeight + 1;
}

// adds up the copies and loans, and looks for the oldest year
void addUp(const Book *node, int *copies, int *loans, int *oldest) {
    if (node == NULL) {
        return;
    }
    *copies += node->copies;
    *loans += node->onLoan;
    if (node->year < *oldest) {
        *oldest = node->year;
    }
    addUp(node->left, copies, loans, oldest);
    addUp(node->right, copies, loans, oldest);
}

Summary shelfSummary(const Book *root) {
    Summary s;
    s.titles = countBooks(root);
    s.height = treeHeight(root);
    s.copies = 0;
    s.oldest = 0;
    s.percentOut = 0.0;
    if (root == NULL) {
        return s;
    }

    int loans = 0;
    s.oldest = root->year;
    addUp(root, &s.copies, &loans, &s.oldest);
    if (s.copies != 0) {
        s.percentOut = (double)loans / s.copies * 100;
    }
    return s;
}

void printInOrder(const Book *node) {
    if (node == NULL) {
        return;
    }
    printInOrder(node->left);

    int available = node->copies - node->onLoan;
    printf("%04d ", node->id);
    printf("%s, by %s ", node->title, node->author);
    printf("(%d): ", node->year);
    if (available == 0) {
        printf("all out\n");
    } else {
        printf("%d of %d in\n", available, node->copies);
    }

    printInOrder(node->right);
}

void shelfPrint(const Book *root) {
    if (root == NULL) {
        printf("(no books)\n");
    } else {
        printInOrder(root);
    }
}

// 1 if text is somewhere in title, ignoring case
int contains(const char *title, const char *text) {
    int titleLen = strlen(title);
    int textLen = strlen(text);
    for (int i = 0; i + textLen <= titleLen; i++) {
        int j = 0;
        while (j < textLen && tolower(title[i + j]) == tolower(text[j])) {
            j++;
        }
        if (j == textLen) {
            return 1;
        }
    }
    return 0;
}

// goes from the biggest id down, so each copy can go on top of the others
Book *copyMatches(const Book *node, const char *text, Book *soFar) {
    if (node == NULL) {
        return soFar;
    }
    soFar = copyMatches(node->right, text, soFar);
    if (contains(node->title, text)) {
        Book *copy = makeBook(node->id, node->title, node->author, node->year, node->copies);
        if (copy != NULL) {
            copy->onLoan = node->onLoan;
            copy->right = soFar;
            soFar = copy;
        }
    }
    return copyMatches(node->left, text, soFar);
}

Book *shelfSearch(const Book *root, const char *text) {
    return copyMatches(root, text, NULL);
}

int shelfWeed(Book **root, int year) {
    if (*root == NULL) {
        return 0;
    }

    // children first, so whatever moves up has been checked already
    int removed = 0;
    removed += shelfWeed(&(*root)->left, year);
    removed += shelfWeed(&(*root)->right, year);

    if ((*root)->year < year && (*root)->onLoan == 0) {
        *root = deleteTop(*root);
        removed++;
    }
    return removed;
}

// puts the nodes into the array in order, and returns the next free index
int fillArray(Book *node, Book **array, int index) {
    if (node == NULL) {
        return index;
    }
    index = fillArray(node->left, array, index);
    array[index] = node;
    index++;
    return fillArray(node->right, array, index);
}

// the middle one becomes the root, like in binary search
Book *buildTree(Book **array, int first, int last) {
    if (first > last) {
        return NULL;
    }
    int mid = (first + last) / 2;
    Book *middle = array[mid];
    middle->left = buildTree(array, first, mid - 1);
    middle->right = buildTree(array, mid + 1, last);
    return middle;
}

Book *shelfBalance(Book *root) {
    int n = countBooks(root);
    if (n == 0) {
        return NULL;
    }
    Book **sorted = malloc(n * sizeof(Book *));
    if (sorted == NULL) {
        return root;
    }
    fillArray(root, sorted, 0);
    Book *newRoot = buildTree(sorted, 0, n - 1);
    free(sorted);
    return newRoot;
}

void shelfFree(Book *root) {
    if (root != NULL) {
        shelfFree(root->left);
        shelfFree(root->right);
        free(root->title);
        free(root);
    }
}
