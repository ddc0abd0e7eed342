#include <assert.h>
#include <stdlib.h>

#include "queue.h"

struct link {
    int value;
    struct link *next;
};

struct queue {
    struct link *front, *back;
    int size;
};

/* A new, empty queue. */
Queue *queueCreate(void)
{
    return calloc(1, sizeof(Queue));
}

/* Puts a value at the back. On average this takes constant time. */
void queueAdd(Queue *queue, int value)
{
    struct link *link = malloc(sizeof *link);
    link->value = value;
    link->next = NULL;
    if (queue->size == 0)
        queue->front = link;
    else
        queue->back->next = link;
    queue->back = link;
    queue->size++;
}

/* Removes the value at the front and returns it. The queue is not empty. */
int queueTake(Queue *queue)
{
    int value = queuePeek(queue);
    struct link *first = queue->front;
    queue->front = first->next;
    queue->size--;
    free(first);
    return value;
}

/* The value at the front. The queue is not empty. */
int queuePeek(const Queue *queue)
{
    assert(queue->size);
    return queue->front->value;
}

/* How many values it holds. */
int queueSize(const Queue *queue)
{
    return queue->size;
}

/* Frees the queue and all that it holds. */
void queueFree(Queue *queue)
{
    while (queue->size > 0)
        queueTake(queue);
    free(queue);
}
