#include <stdbool.h>
#include <stdlib.h>

typedef struct tree { int key; struct tree *left, *right; } Tree;

Tree *add(Tree *root, int key)
{
    Tree *parent = NULL;
    for (Tree *at = root; at; at = key > at->key ? at->right : at->left) {
        if (at->key == key) return root;
        parent = at;
    }
    Tree *leaf = malloc(sizeof *leaf);
    *leaf = (Tree){key, NULL, NULL};
    if (!parent) return leaf;
    *(key > parent->key ? &parent->right : &parent->left) = leaf;
    return root;
}

static int measure(const Tree *root, bool *is_even)
{
    if (!root) return 0;
    int a = measure(root->left, is_even), b = measure(root->right, is_even);
    if (a > b + 1 || b > a + 1) *is_even = false;
    return (a < b ? b : a) + 1;
}

int height(const Tree *root) { return measure(root, &(bool){true}); }

bool isBalanced(const Tree *root)
{
    bool is_even = true;
    measure(root, &is_even);
    return is_even;
}

static int below(const Tree *root, int end) { return !root ? 0 : below(root->left, end) + (root->key < end ? root->key + below(root->right, end) : 0); }

int sumBetween(const Tree *root, int low, int high) { return low > high ? 0 : below(root, high + 1) - below(root, low); }
