/* Makes a whole program of the example. Each command is a letter and a number. */
#include <stdio.h>

static int isEven(int value) { return value % 2 == 0; }

int main(void)
{
    Node *head = NULL, *other;
    char command;
    int number;
    while (scanf(" %c %d", &command, &number) == 2) {
        switch (command) {
        case 'a': append(&head, number); break;
        case 'd': head = removeAll(head, number); break;
        case 'f': other = find(head, number); printf("found %d\n", other ? other->value : -1); break;
        case 'k': head = keepIf(head, isEven); break;
        case 'r': head = reverse(head); break;
        default: other = copy(head); freeList(head); head = other;
        }
        printf("length %d\n", length(head));
    }
    freeList(head);
    return 0;
}
