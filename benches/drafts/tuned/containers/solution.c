#include <stdbool.h>
#include <stdlib.h>

#define CAPACITY 8

typedef struct {
    int items[CAPACITY];
    int top;
} Stack;

/* An empty stack has a top of -1. */
void initStack(Stack *stack)
{
    stack->top = -1;
}

/* Return false if it is full. */
bool push(Stack *stack, int value)
{
    if (stack->top == CAPACITY - 1)
        return false;
    stack->items[++stack->top] = value;
    return true;
}

/* Return false if it is empty. */
bool pop(Stack *stack, int *value)
{
    if (stack->top < 0)
        return false;
    *value = stack->items[stack->top--];
    return true;
}

typedef struct node {
    int value;
    struct node *next;
} Node;

/* Put a value into a sorted list, and return the list. */
Node *insertSorted(Node *head, int value)
{
    Node *node = malloc(sizeof *node), **place = &head;
    while (*place != NULL && (*place)->value < value)
        place = &(*place)->next;
    node->value = value;
    node->next = *place;
    *place = node;
    return head;
}

/* How many nodes hold more than both their neighbours. */
int countPeaks(const Node *head)
{
    int peaks = 0;
    for (; head && head->next && head->next->next; head = head->next)
        if (head->next->value > head->value && head->next->value > head->next->next->value)
            peaks++;
    return peaks;
}
