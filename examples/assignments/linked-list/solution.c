#include <stdlib.h>

#include "list.h"

/* How many nodes the list has. */
int length(const Node *head)
{
    int count = 0;
    for (; head != NULL; head = head->next)
        count++;
    return count;
}

/* The first node that holds the value, or NULL. */
Node *find(Node *head, int value)
{
    while (head != NULL && head->value != value)
        head = head->next;
    return head;
}

/* Adds a node at the end and returns 1. With no memory, it changes nothing and returns 0. */
int append(Node **head, int value)
{
    Node *node = malloc(sizeof *node);
    if (node == NULL)
        return 0;
    node->value = value;
    node->next = NULL;
    while (*head != NULL)
        head = &(*head)->next;
    *head = node;
    return 1;
}

/* Frees each node that holds the value, and returns the list that is left. */
Node *removeAll(Node *head, int value)
{
    Node **link = &head;
    while (*link != NULL) {
        Node *node = *link;
        if (node->value == value) {
            *link = node->next;
            free(node);
        } else {
            link = &node->next;
        }
    }
    return head;
}

/* Turns the list round by changing its links, in time proportional to its length. */
Node *reverse(Node *head)
{
    Node *reversed = NULL;
    while (head != NULL) {
        Node *next = head->next;
        head->next = reversed;
        reversed = head;
        head = next;
    }
    return reversed;
}

/* A new list with the same values. */
Node *copy(const Node *head)
{
    Node *first = NULL, **end = &first;
    for (; head != NULL; head = head->next) {
        *end = malloc(sizeof **end);
        (*end)->value = head->value;
        end = &(*end)->next;
    }
    *end = NULL;
    return first;
}

/* Frees each node for whose value `keep` gives 0, and returns the list that is left. */
Node *keepIf(Node *head, int (*keep)(int))
{
    if (head == NULL)
        return NULL;
    Node *rest = keepIf(head->next, keep);
    if (keep(head->value)) {
        head->next = rest;
        return head;
    }
    free(head);
    return rest;
}

/* Frees every node. */
void freeList(Node *head)
{
    while (head != NULL) {
        Node *next = head->next;
        free(head);
        head = next;
    }
}
