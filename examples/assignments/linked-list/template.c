/*
 * Linked list
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdlib.h>
#include "list.h"

/* How many nodes the list has. */
int length(const Node *head)
{
    (void)head;
    return 0;
}

/* The first node that holds the value, or NULL. */
Node *find(Node *head, int value)
{
    (void)head;
    (void)value;
    return 0;
}

/* Adds a node at the end and returns 1. With no memory, it changes nothing and returns 0. */
int append(Node **head, int value)
{
    (void)head;
    (void)value;
    return 0;
}

/* Frees each node that holds the value, and returns the list that is left. */
Node *removeAll(Node *head, int value)
{
    (void)head;
    (void)value;
    return 0;
}

/* Turns the list round by changing its links, in time proportional to its length. */
Node *reverse(Node *head)
{
    (void)head;
    return 0;
}

/* A new list with the same values. */
Node *copy(const Node *head)
{
    (void)head;
    return 0;
}

/* Frees each node for whose value `keep` gives 0, and returns the list that is left. */
Node *keepIf(Node *head, int (*keep)(int))
{
    (void)head;
    (void)keep;
    return 0;
}

/* Frees every node. */
void freeList(Node *head)
{
    (void)head;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
