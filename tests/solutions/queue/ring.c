/* The example queue as a ring that doubles, which shares no field with the model's list. */
#include <stdlib.h>

#include "queue.h"

struct queue {
    int *slots;
    int room, first, used;
};

Queue *queueCreate(void)
{
    Queue *queue = malloc(sizeof *queue);
    queue->room = 4;
    queue->slots = malloc(queue->room * sizeof *queue->slots);
    queue->first = 0;
    queue->used = 0;
    return queue;
}

void queueAdd(Queue *queue, int value)
{
    if (queue->used == queue->room) {
        int *slots = malloc(2 * queue->room * sizeof *slots);
        for (int n = 0; n < queue->used; n++)
            slots[n] = queue->slots[(queue->first + n) % queue->room];
        free(queue->slots);
        queue->slots = slots;
        queue->first = 0;
        queue->room *= 2;
    }
    queue->slots[(queue->first + queue->used++) % queue->room] = value;
}

int queueTake(Queue *queue)
{
    int value = queue->slots[queue->first];
    queue->first = (queue->first + 1) % queue->room;
    queue->used--;
    return value;
}

int queuePeek(const Queue *queue)
{
    return queue->slots[queue->first];
}

int queueSize(const Queue *queue)
{
    return queue->used;
}

void queueFree(Queue *queue)
{
    free(queue->slots);
    free(queue);
}
