/*
 * Search tree
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdlib.h>
#include "tree.h"

/* 1 if the tree has the key, and otherwise 0. It looks down one path only. */
int contains(const Tree *root, int key)
{
    (void)root;
    (void)key;
    return 0;
}

/* The most nodes on any path down from the root. */
int height(const Tree *root)
{
    (void)root;
    return 0;
}

/* Adds the key as a leaf, unless it is there already, and returns the root. */
Tree *insert(Tree *root, int key)
{
    (void)root;
    (void)key;
    return 0;
}

/* Takes the key out if it is there, frees a node, and returns the root. */
Tree *removeKey(Tree *root, int key)
{
    (void)root;
    (void)key;
    return 0;
}

/* The keys in order, in a block from malloc. Sets `count` to how many there are. */
int *toArray(const Tree *root, int *count)
{
    (void)root;
    (void)count;
    return 0;
}

/* Frees every node. */
void freeTree(Tree *root)
{
    (void)root;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
