#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define CAPACITY 8

typedef struct { int items[CAPACITY]; int top; } Stack;
typedef struct node { int value; struct node *next; } Node;

void initStack(Stack *stack)
{
    memset(stack, 0, sizeof *stack);
    stack->top--;
}

bool push(Stack *stack, int value)
{
    if (stack->top + 1 >= CAPACITY) return false;
    stack->items[stack->top + 1] = value;
    stack->top += 1;
    return true;
}

bool pop(Stack *stack, int *value)
{
    if (stack->top == -1) return false;
    *value = stack->items[stack->top];
    stack->items[stack->top--] = 0;
    return true;
}

Node *insertSorted(Node *head, int value)
{
    if (head && head->value <= value) {
        head->next = insertSorted(head->next, value);
        return head;
    }
    Node *node = calloc(1, sizeof *node);
    *node = (Node){value, head};
    return node;
}

int countPeaks(const Node *head)
{
    if (!head || !head->next || !head->next->next) return 0;
    int middle = head->next->value;
    return (head->value < middle && head->next->next->value < middle) + countPeaks(head->next);
}
