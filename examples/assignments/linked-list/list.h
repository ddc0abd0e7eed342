#ifndef LIST_H
#define LIST_H

typedef struct node {
    int value;
    struct node *next;
} Node;

int length(const Node *head);
Node *find(Node *head, int value);
int append(Node **head, int value);
Node *removeAll(Node *head, int value);
Node *reverse(Node *head);
Node *copy(const Node *head);
Node *keepIf(Node *head, int (*keep)(int));
void freeList(Node *head);

#endif
