/* Makes a whole program of the example. Each command is a letter and a number. */
#include <stdio.h>

int main(void)
{
    Queue *queue = queueCreate();
    char command;
    int number, count = 0;
    while (scanf(" %c %d", &command, &number) == 2) {
        if (command == 'a' || count == 0) {
            queueAdd(queue, number);
            count++;
        } else if (command == 'd') {
            printf("took %d\n", queueTake(queue));
            count--;
        } else {
            printf("%d of %d\n", queuePeek(queue), queueSize(queue));
        }
    }
    queueFree(queue);
    return 0;
}
