#include <stdlib.h>

#include "tree.h"

/* 1 if the tree has the key, and otherwise 0. It looks down one path only. */
int contains(const Tree *root, int key)
{
    while (root != NULL && root->key != key)
        root = key < root->key ? root->left : root->right;
    return root != NULL;
}

/* The most nodes on any path down from the root. */
int height(const Tree *root)
{
    if (root == NULL)
        return 0;
    int left = height(root->left), right = height(root->right);
    return 1 + (left > right ? left : right);
}

/* Adds the key as a leaf, unless it is there already, and returns the root. */
Tree *insert(Tree *root, int key)
{
    if (root == NULL) {
        root = malloc(sizeof *root);
        root->key = key;
        root->left = root->right = NULL;
    } else if (key < root->key) {
        root->left = insert(root->left, key);
    } else if (key > root->key) {
        root->right = insert(root->right, key);
    }
    return root;
}

/* Takes the key out if it is there, frees a node, and returns the root. */
Tree *removeKey(Tree *root, int key)
{
    if (root == NULL)
        return NULL;
    if (key < root->key) {
        root->left = removeKey(root->left, key);
    } else if (key > root->key) {
        root->right = removeKey(root->right, key);
    } else if (root->left == NULL || root->right == NULL) {
        Tree *child = root->left != NULL ? root->left : root->right;
        free(root);
        return child;
    } else {
        const Tree *next = root->right;
        while (next->left != NULL)
            next = next->left;
        root->key = next->key;
        root->right = removeKey(root->right, root->key);
    }
    return root;
}

static int size(const Tree *root)
{
    return root == NULL ? 0 : 1 + size(root->left) + size(root->right);
}

static void collect(const Tree *root, int *keys, int *count)
{
    if (root != NULL) {
        collect(root->left, keys, count);
        keys[(*count)++] = root->key;
        collect(root->right, keys, count);
    }
}

/* The keys in order, in a block from malloc. Sets `count` to how many there are. */
int *toArray(const Tree *root, int *count)
{
    int *keys = malloc(size(root) * sizeof *keys);
    *count = 0;
    collect(root, keys, count);
    return keys;
}

/* Frees every node. */
void freeTree(Tree *root)
{
    if (root != NULL) {
        freeTree(root->left);
        freeTree(root->right);
        free(root);
    }
}
