#include <stdbool.h>
#include <stdlib.h>

typedef struct link { int data; struct link *next; } Link;

bool isAscending(const Link *list) { return !list || !list->next || (list->data <= list->next->data && isAscending(list->next)); }

Link *removeFirst(Link *list, int value)
{
    if (!list) return NULL;
    Link *rest = list->next;
    if (list->data == value) return free(list), rest;
    list->next = removeFirst(rest, value);
    return list;
}

bool areEqual(const Link *one, const Link *other) { return one && other ? one->data == other->data && areEqual(one->next, other->next) : one == other; }

Link *middle(Link *list)
{
    int length = 0;
    for (Link *at = list; at; at = at->next) length++;
    for (length /= 2; length; length--) list = list->next;
    return list;
}
