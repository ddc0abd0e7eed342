/* Arrays on the stack, in globals and on the heap, used through libc. Each command is a letter and a number. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int tally[10];

static char *joined(char *text, const char *more)
{
    size_t used = text ? strlen(text) : 0;
    text = realloc(text, used + strlen(more) + 1);
    strcpy(text + used, more);
    return text;
}

static int distinct(const char *text)
{
    int length = strlen(text), count = 0;
    char seen[length + 1];
    memset(seen, 0, length + 1);
    for (int at = 0; at < length; at++)
        if (!strchr(seen, text[at]))
            seen[count++] = text[at];
    return count;
}

int main(void)
{
    char command[2], pair[3], *all = NULL;
    int number, *counts = tally;
    while (scanf("%1s %d", command, &number) == 2) {
        sprintf(pair, "%s%d", command, number % 10);
        all = joined(all, pair);
        counts[number % 10]++;
    }
    for (int digit = 0; digit < 10; digit++)
        printf("%d ", counts[digit]);
    printf("%s %d\n", all, distinct(all));
    free(all);
    return 0;
}
