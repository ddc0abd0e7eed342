#ifndef TREE_H
#define TREE_H

/* Each key on the left of a node is smaller than the node's, and each on the right is larger. */
typedef struct tree {
    int key;
    struct tree *left, *right;
} Tree;

int contains(const Tree *root, int key);
int height(const Tree *root);
Tree *insert(Tree *root, int key);
Tree *removeKey(Tree *root, int key);
int *toArray(const Tree *root, int *count);
void freeTree(Tree *root);

#endif
