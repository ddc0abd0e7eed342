#include <stdbool.h>
#include <stdlib.h>

typedef struct tree { int key; struct tree *left, *right; } Tree;

Tree *add(Tree *root, int key)
{
    Tree **place = &root;
    while (*place && (*place)->key != key) place = key < (*place)->key ? &(*place)->left : &(*place)->right;
    if (!*place) (*place = calloc(1, sizeof(Tree)))->key = key;
    return root;
}

static bool reaches(const Tree *root, int depth) { return root && (!depth || reaches(root->left, depth - 1) || reaches(root->right, depth - 1)); }

int height(const Tree *root)
{
    int depth = 0;
    while (reaches(root, depth)) depth++;
    return depth;
}

bool isBalanced(const Tree *root) { return !root || (isBalanced(root->right) && isBalanced(root->left) && abs(height(root->left) - height(root->right)) < 2); }

int sumBetween(const Tree *root, int low, int high)
{
    return root ? (root->key >= low && root->key <= high) * root->key + sumBetween(root->left, low, high) + sumBetween(root->right, low, high) : 0;
}
