/*
 * Queue
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <assert.h>
#include <stdlib.h>
#include "queue.h"

/* Define the struct that the header names here, with whatever fields you need. */

/* A new, empty queue. */
Queue *queueCreate(void)
{
    return 0;
}

/* Puts a value at the back. On average this takes constant time. */
void queueAdd(Queue *queue, int value)
{
    (void)queue;
    (void)value;
}

/* Removes the value at the front and returns it. The queue is not empty. */
int queueTake(Queue *queue)
{
    (void)queue;
    return 0;
}

/* The value at the front. The queue is not empty. */
int queuePeek(const Queue *queue)
{
    (void)queue;
    return 0;
}

/* How many values it holds. */
int queueSize(const Queue *queue)
{
    (void)queue;
    return 0;
}

/* Frees the queue and all that it holds. */
void queueFree(Queue *queue)
{
    (void)queue;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
