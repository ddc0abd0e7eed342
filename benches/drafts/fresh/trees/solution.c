#include <stdbool.h>
#include <stdlib.h>

typedef struct tree {
    int key;
    struct tree *left, *right;
} Tree;

/* Add a key to a search tree, unless it is there, and return the root. */
Tree *add(Tree *root, int key)
{
    if (root == NULL) {
        root = malloc(sizeof *root);
        root->key = key;
        root->left = root->right = NULL;
    } else if (key < root->key) {
        root->left = add(root->left, key);
    } else if (key > root->key) {
        root->right = add(root->right, key);
    }
    return root;
}

/* An empty tree has height 0. */
int height(const Tree *root)
{
    if (root == NULL)
        return 0;
    int left = height(root->left), right = height(root->right);
    return 1 + (left > right ? left : right);
}

/* Whether the heights of each node's two sides differ by at most 1. */
bool isBalanced(const Tree *root)
{
    if (root == NULL)
        return true;
    int gap = height(root->left) - height(root->right);
    return gap >= -1 && gap <= 1 && isBalanced(root->left) && isBalanced(root->right);
}

/* The sum of the keys from low to high, both included. */
int sumBetween(const Tree *root, int low, int high)
{
    if (root == NULL)
        return 0;
    if (root->key < low)
        return sumBetween(root->right, low, high);
    if (root->key > high)
        return sumBetween(root->left, low, high);
    return root->key + sumBetween(root->left, low, high) + sumBetween(root->right, low, high);
}
