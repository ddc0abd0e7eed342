#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tally.h"

typedef struct entry {
    struct entry *next;
    int count;
    char *word;
} Entry;

struct tally {
    Entry **buckets;
    unsigned capacity;
    int size;
};

static unsigned hash(const char *word)
{
    unsigned sum = 2166136261u;
    for (; *word; word++)
        sum = (sum ^ (unsigned char)*word) * 16777619u;
    return sum;
}

/* The link that leads to the word, or the null one at the end of its chain. */
static Entry **linkTo(const Tally *tally, const char *word)
{
    Entry **link = &tally->buckets[hash(word) % tally->capacity];
    while (*link && strcmp((*link)->word, word) != 0)
        link = &(*link)->next;
    return link;
}

static void grow(Tally *tally)
{
    unsigned capacity = 2 * tally->capacity;
    Entry **buckets = calloc(capacity, sizeof *buckets);
    if (!buckets)
        return;
    for (unsigned i = 0; i < tally->capacity; i++)
        for (Entry *entry = tally->buckets[i], *next; entry; entry = next) {
            Entry **chain = &buckets[hash(entry->word) % capacity];
            next = entry->next;
            entry->next = *chain;
            *chain = entry;
        }
    free(tally->buckets);
    tally->buckets = buckets;
    tally->capacity = capacity;
}

static void drop(Tally *tally, Entry **link)
{
    Entry *entry = *link;
    *link = entry->next;
    free(entry->word);
    free(entry);
    tally->size--;
}

static int byWord(const void *a, const void *b)
{
    return strcmp((*(Entry *const *)a)->word, (*(Entry *const *)b)->word);
}

static int byCount(const void *a, const void *b)
{
    int more = (*(Entry *const *)b)->count - (*(Entry *const *)a)->count;
    return more ? more : byWord(a, b);
}

static Entry **sorted(const Tally *tally, int (*order)(const void *, const void *))
{
    Entry **all = malloc((size_t)(tally->size + 1) * sizeof *all);
    size_t n = 0;
    for (unsigned i = 0; i < tally->capacity; i++)
        for (Entry *entry = tally->buckets[i]; entry; entry = entry->next)
            all[n++] = entry;
    qsort(all, n, sizeof *all, order);
    return all;
}

Tally *tallyCreate(void)
{
    Tally *tally = malloc(sizeof *tally);
    if (!tally)
        return NULL;
    *tally = (Tally){ .buckets = calloc(8, sizeof(Entry *)), .capacity = 8 };
    if (tally->buckets)
        return tally;
    free(tally);
    return NULL;
}

int tallyAdd(Tally *tally, const char *word, int amount)
{
    Entry **link = linkTo(tally, word);
    if (*link)
        return (*link)->count += amount;
    Entry *entry = malloc(sizeof *entry);
    if (!entry)
        return -1;
    *entry = (Entry){ .count = amount, .word = strdup(word) };
    if (!entry->word) {
        free(entry);
        return -1;
    }
    *link = entry;
    if ((unsigned)++tally->size > tally->capacity)
        grow(tally);
    return amount;
}

int tallyAddText(Tally *tally, const char *text)
{
    char *copy = strdup(text);
    for (char *c = copy; *c; c++)
        *c = isalpha((unsigned char)*c) ? (char)tolower((unsigned char)*c) : ' ';
    int runs = 0;
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "), runs++)
        tallyAdd(tally, word, 1);
    free(copy);
    return runs;
}

int tallyCount(const Tally *tally, const char *word)
{
    const Entry *entry = *linkTo(tally, word);
    return entry ? entry->count : 0;
}

int tallySize(const Tally *tally)
{
    return tally->size;
}

bool tallyRemove(Tally *tally, const char *word)
{
    Entry **link = linkTo(tally, word);
    if (!*link)
        return false;
    drop(tally, link);
    return true;
}

int tallyPrune(Tally *tally, int least)
{
    int before = tally->size;
    for (unsigned i = 0; i < tally->capacity; i++)
        for (Entry **link = &tally->buckets[i]; *link;)
            if ((*link)->count < least)
                drop(tally, link);
            else
                link = &(*link)->next;
    return before - tally->size;
}

char *tallyCommonest(const Tally *tally)
{
    Entry **all = sorted(tally, byCount);
    char *word = tally->size > 0 ? strdup(all[0]->word) : NULL;
    free(all);
    return word;
}

char **tallyComplete(const Tally *tally, const char *prefix, int *count)
{
    Entry **all = sorted(tally, byWord);
    int n = 0;
    for (int i = 0; i < tally->size; i++)
        if (strncmp(all[i]->word, prefix, strlen(prefix)) == 0)
            all[n++] = all[i];
    char **words = n > 0 ? malloc((size_t)n * sizeof *words) : NULL;
    for (int i = 0; i < n; i++)
        words[i] = strdup(all[i]->word);
    free(all);
    *count = n;
    return words;
}

void tallyMerge(Tally *tally, const Tally *other)
{
    for (unsigned i = 0; i < other->capacity; i++)
        for (const Entry *entry = other->buckets[i]; entry; entry = entry->next)
            tallyAdd(tally, entry->word, entry->count);
}

void tallyPrintTop(const Tally *tally, int most)
{
    Entry **all = sorted(tally, byCount);
    for (int i = 0; i < tally->size && i < most; i++)
        printf("%d. %s %d\n", i + 1, all[i]->word, all[i]->count);
    if (tally->size > most)
        printf("and %d more\n", tally->size - most);
    free(all);
}

void tallyFree(Tally *tally)
{
    for (unsigned i = 0; i < tally->capacity; i++)
        while (tally->buckets[i])
            drop(tally, &tally->buckets[i]);
    free(tally->buckets);
    free(tally);
}
