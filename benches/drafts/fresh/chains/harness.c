#include "harness.h"

static Link *some_list(int count, int reach)
{
    Link *link = count ? malloc(sizeof *link) : NULL;
    if (link)
        *link = (Link){between(-reach, reach), some_list(count - 1, reach)};
    return link;
}

static void exercise(void)
{
    TIMES(10000) {
        Link *list = some_list(between(0, 6), 2), *found = middle(list);
        say(isAscending(list));
        say(areEqual(some_list(between(0, 3), 1), some_list(between(0, 3), 1)));
        for (Link *at = list; at; at = at->next)
            say(at == found);
        list = removeFirst(list, between(-3, 3));
        for (int n = 0; list && n < 9; n++, list = list->next)
            say(list->data);
    }
}
