#include "harness.h"

static void exercise(void)
{
    TIMES(1500) {
        Stack *stack = among_junk();
        initStack(stack);
        for (int n = between(0, 30); n > 0; n--) {
            int value = 77;
            say(between(0, 2) ? push(stack, between(-9, 9)) : pop(stack, &value));
            say(value);
            say_numbers(stack->items, stack->top + 1);
        }
        Node *sorted = NULL, nodes[9];
        int count = between(0, 9);
        for (int n = 0; n < count; n++) {
            nodes[n] = (Node){between(-3, 3), n + 1 < count ? &nodes[n + 1] : NULL};
            sorted = insertSorted(sorted, nodes[n].value);
        }
        say(countPeaks(count ? nodes : NULL));
        for (int n = 0; sorted && n < 20; n++, sorted = sorted->next)
            say(sorted->value);
    }
}
