/* Makes a whole program of the example. Each command is a letter and a number. */
#include <stdio.h>

int main(void)
{
    Tree *root = NULL;
    char command;
    int number, count = 0, *keys;
    while (scanf(" %c %d", &command, &number) == 2) {
        switch (command) {
        case 'a': root = insert(root, number); break;
        case 'd': root = removeKey(root, number); break;
        case 'f': printf("found %d\n", contains(root, number)); break;
        case 'k': printf("height %d\n", height(root)); break;
        default: keys = toArray(root, &count); printf("last %d\n", count > 0 ? keys[count - 1] : -1); free(keys);
        }
    }
    freeTree(root);
    return 0;
}
