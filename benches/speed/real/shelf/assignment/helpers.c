static int levels(const Book *book)
{
    if (!book)
        return 0;
    int left = levels(book->left), right = levels(book->right);
    return 1 + (left > right ? left : right);
}

int isLowest(const Book *result, const Book *expected)
{
    printf("Your tree has %d levels, and the least possible is %d.", levels(result), levels(expected));
    return levels(result) == levels(expected);
}

static void scribble(char *text, int longest, const char *letters)
{
    for (int left = roadtest_choose(1, longest); left > 0; left--)
        *text++ = letters[roadtest_choose(0, strlen(letters) - 1)];
    *text = '\0';
}

/* Up to `most` books, each with its own id from 1 to `lastId`. */
Book *catalogue(int least, int most, int lastId, int leastOut, int mostOut)
{
    Book *root = NULL;
    for (int left = roadtest_choose(least, most); left > 0; left--) {
        char title[13], author[AUTHOR_SIZE];
        int id = roadtest_choose(1, lastId);
        while (shelfFind(root, id))
            id = id % lastId + 1;
        scribble(title, 12, "abcdABCD ");
        scribble(author, AUTHOR_SIZE - 1, "abcdefgh");
        int year = roadtest_choose(1990, 2005);
        shelfAdd(&root, id, title, author, year, roadtest_choose(2, 4));
        shelfFind(root, id)->onLoan = roadtest_choose(leastOut, mostOut);
    }
    return root;
}

/* A catalogue, and the id of one of its books. */
Book *withTakenId(int *id, int least, int most, int lastId, int leastOut, int mostOut)
{
    Book *root = catalogue(least, most, lastId, leastOut, mostOut);
    int ids[32];
    *id = ids[roadtest_choose(0, shelfRange(root, 1, lastId, ids, 32) - 1)];
    return root;
}

/* A catalogue, and an id that none of its books has. */
Book *withFreeId(int *id, int least, int most, int lastId, int leastOut, int mostOut)
{
    Book *root = catalogue(least, most, lastId, leastOut, mostOut);
    *id = roadtest_choose(0, lastId + 1);
    while (shelfFind(root, *id))
        ++*id;
    return root;
}
