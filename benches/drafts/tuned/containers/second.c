#include <stdbool.h>
#include <stdlib.h>

#define CAPACITY 8

typedef struct { int items[CAPACITY]; int top; } Stack;
typedef struct node { int value; struct node *next; } Node;

void initStack(Stack *stack) { *stack = (Stack){.top = -1}; }

bool push(Stack *stack, int value) { return stack->top < CAPACITY - 1 && (stack->items[++stack->top] = value, true); }

bool pop(Stack *stack, int *value) { return stack->top >= 0 && (*value = stack->items[stack->top--], true); }

Node *insertSorted(Node *head, int value)
{
    Node *node = malloc(sizeof(Node));
    node->value = value;
    node->next = head;
    for (Node *at = node; at->next && at->value > at->next->value; at = at->next) {
        at->value = at->next->value;
        at->next->value = value;
    }
    return node;
}

int countPeaks(const Node *head)
{
    int peaks = 0, is_rising = 0;
    for (const Node *last = head; last && (head = last->next); last = head) {
        peaks += is_rising && head->value < last->value;
        is_rising = head->value > last->value;
    }
    return peaks;
}
