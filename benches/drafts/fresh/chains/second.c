#include <stdbool.h>
#include <stdlib.h>

typedef struct link { int data; struct link *next; } Link;

bool isAscending(const Link *list)
{
    for (; list; list = list->next)
        for (const Link *later = list; later; later = later->next)
            if (later->data < list->data) return false;
    return true;
}

Link *removeFirst(Link *list, int value)
{
    Link **place = &list;
    while (*place && (*place)->data != value) place = &(*place)->next;
    Link *gone = *place;
    if (gone) *place = gone->next;
    free(gone);
    return list;
}

bool areEqual(const Link *one, const Link *other)
{
    while (one && other && one->data == other->data) one = one->next, other = other->next;
    return !one && !other;
}

Link *middle(Link *list)
{
    int n = 0;
    for (Link *at = list; at; at = at->next)
        if (n++ % 2) list = list->next;
    return list;
}
