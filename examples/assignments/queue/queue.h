#ifndef QUEUE_H
#define QUEUE_H

/* First in, first out, with no limit on its size. How it is stored is up to you. */
typedef struct queue Queue;

Queue *queueCreate(void);
void queueAdd(Queue *queue, int value);
int queueTake(Queue *queue);
int queuePeek(const Queue *queue);
int queueSize(const Queue *queue);
void queueFree(Queue *queue);

#endif
