#include <stdbool.h>
#include <stdlib.h>

typedef struct link {
    int data;
    struct link *next;
} Link;

/* Whether no value is greater than the next. */
bool isAscending(const Link *list)
{
    while (list != NULL && list->next != NULL) {
        if (list->data > list->next->data)
            return false;
        list = list->next;
    }
    return true;
}

/* Take out and free the first link that holds the value, if any does. Return the list. */
Link *removeFirst(Link *list, int value)
{
    Link *previous = NULL, *current = list;
    while (current != NULL && current->data != value) {
        previous = current;
        current = current->next;
    }
    if (current == NULL)
        return list;
    if (previous == NULL)
        list = current->next;
    else
        previous->next = current->next;
    free(current);
    return list;
}

/* Whether two lists hold the same values in the same order. */
bool areEqual(const Link *one, const Link *other)
{
    for (; one != NULL && other != NULL; one = one->next, other = other->next)
        if (one->data != other->data)
            return false;
    return one == NULL && other == NULL;
}

/* The middle link, or the second of two middle ones. NULL for an empty list. */
Link *middle(Link *list)
{
    Link *slow = list, *fast = list;
    while (fast != NULL && fast->next != NULL) {
        slow = slow->next;
        fast = fast->next->next;
    }
    return slow;
}
