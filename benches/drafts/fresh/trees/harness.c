#include "harness.h"

static void show(const Tree *root, int depth)
{
    say(root && depth < 30 ? root->key : 99);
    if (root && depth < 30)
        show(root->left, depth + 1), show(root->right, depth + 1);
}

static void exercise(void)
{
    TIMES(4000) {
        Tree *root = NULL;
        for (int n = between(0, 12); n > 0; n--)
            root = add(root, between(-9, 9));
        int low = between(-10, 10);
        show(root, 0);
        say(height(root));
        say(isBalanced(root));
        say(sumBetween(root, low, between(low, 10)));
    }
}
