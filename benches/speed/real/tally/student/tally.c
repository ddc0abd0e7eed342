/* Assignment 4: word tally
 * Separate chaining. New nodes go on the front of their chain, and the table
 * is rebuilt when it is three quarters full. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tally.h"

#define START_BUCKETS 5

struct node {
    char *key;
    int value;
    struct node *next;
};

struct tally {
    int numBuckets;
    int numWords;
    struct node **table;
};

static int bucketFor(const char *key, int numBuckets) {
    unsigned long h = 0;
    for (int i = 0; key[i] != '\0'; i++) {
        h = h * 31 + key[i];
    }
    return h % numBuckets;
}

static char *copyString(const char *s) {
    char *copy = malloc(strlen(s) + 1);
    if (copy != NULL) {
        strcpy(copy, s);
    }
    return copy;
}

static struct node **newTable(int numBuckets) {
    struct node **table = malloc(numBuckets * sizeof(struct node *));
    if (table == NULL) {
        return NULL;
    }
    for (int i = 0; i < numBuckets; i++) {
        table[i] = NULL;
    }
    return table;
}

static struct node *findNode(const Tally *t, const char *key) {
    struct node *curr = t->table[bucketFor(key, t->numBuckets)];
    while (curr != NULL) {
        if (strcmp(curr->key, key) == 0) {
            return curr;
        }
        curr = curr->next;
    }
    return NULL;
}

static void rehash(Tally *t) {
    int newSize = t->numBuckets * 2 + 1;
    struct node **bigger = newTable(newSize);
    if (bigger == NULL) {
        return; /* the old table still works */
    }
    for (int i = 0; i < t->numBuckets; i++) {
        while (t->table[i] != NULL) {
            struct node *moving = t->table[i];
            int b = bucketFor(moving->key, newSize);
            t->table[i] = moving->next;
            moving->next = bigger[b];
            bigger[b] = moving;
        }
    }
    free(t->table); /* the old one */
    t->table = bigger;
    t->numBuckets = newSize;
}

Tally *tallyCreate(void) {
    Tally *t = malloc(sizeof(Tally));
    if (t == NULL) {
        return NULL;
    }
    t->numBuckets = START_BUCKETS;
    t->numWords = 0;
    t->table = newTable(START_BUCKETS);
    if (t->table == NULL) {
        free(t);
        return NULL;
    }
    return t;
}

int tallyAdd(Tally *tally, const char *word, int amount) {
    struct node *found = findNode(tally, word);
    if (found != NULL) {
        found->value += amount;
        return found->value;
    }

    struct node *fresh = malloc(sizeof(struct node));
    if (fresh == NULL) {
        return -1;
    }
    fresh->key = copyString(word);
    if (fresh->key == NULL) {
        free(fresh);
        return -1;
    }
    fresh->value = amount;

    if (tally->numWords * 4 >= tally->numBuckets * 3) {
        rehash(tally);
    }
    int b = bucketFor(word, tally->numBuckets);
    fresh->next = tally->table[b];
    tally->table[b] = fresh;
    tally->numWords++;
    return amount;
}

int tallyAddText(Tally *tally, const char *text) {
    int length = strlen(text);
    char *buffer = malloc(length + 1);
    int used = 0;
    int words = 0;

    /* go one past the end so that the last word is finished too */
    for (int i = 0; i <= length; i++) {
        if (isalpha(text[i])) {
            buffer[used] = tolower(text[i]);
            used++;
        } else if (used > 0) {
            buffer[used] = '\0';
            tallyAdd(tally, buffer, 1);
            words++;
            used = 0;
        }
    }
    free(buffer);
    return words;
}

int tallyCount(const Tally *tally, const char *word) {
    struct node *n = findNode(tally, word);
    if (n == NULL) {
        return 0;
    }
    return n->value;
}

int tallySize(const Tally *tally) {
    return tally->numWords;
}

bool tallyRemove(Tally *tally, const char *word) {
    int b = bucketFor(word, tally->numBuckets);
    struct node *prev = NULL;
    struct node *curr = tally->table[b];

    while (curr != NULL && strcmp(curr->key, word) != 0) {
        prev = curr;
        curr = curr->next;
    }
    if (curr == NULL) {
        return false;
    }
    if (prev == NULL) {
        tally->table[b] = curr->next;
    } else {
        prev->next = curr->next;
    }
    free(curr->key);
    free(curr);
    tally->numWords--;
    return true;
}

/* returns the chain without its rare words */
static struct node *pruneChain(struct node *head, int least, int *removed) {
    if (head == NULL) {
        return NULL;
    }
    struct node *rest = pruneChain(head->next, least, removed);
    if (head->value < least) {
        free(head->key);
        free(head);
        (*removed)++;
        return rest;
    }
    head->next = rest;
    return head;
}

int tallyPrune(Tally *tally, int least) {
    int removed = 0;
    for (int i = 0; i < tally->numBuckets; i++) {
        tally->table[i] = pruneChain(tally->table[i], least, &removed);
    }
    tally->numWords -= removed;
    return removed;
}

char *tallyCommonest(const Tally *tally) {
    struct node *best = NULL;
    for (int i = 0; i < tally->numBuckets; i++) {
        for (struct node *n = tally->table[i]; n != NULL; n = n->next) {
            if (best == NULL || n->value > best->value) {
                best = n;
            } else if (n->value == best->value && strcmp(n->key, best->key) < 0) {
                best = n;
            }
        }
    }
    if (best == NULL) {
        return NULL;
    }
    return copyString(best->key);
}

static bool startsWith(const char *word, const char *prefix) {
    for (int i = 0; prefix[i] != '\0'; i++) {
        if (word[i] != prefix[i]) {
            return false;
        }
    }
    return true;
}

char **tallyComplete(const Tally *tally, const char *prefix, int *count) {
    char **matches = NULL;
    int total = 0;

    for (int i = 0; i < tally->numBuckets; i++) {
        for (struct node *n = tally->table[i]; n != NULL; n = n->next) {
            if (!startsWith(n->key, prefix)) {
                continue;
            }
            /* insertion sort as we go */
            matches = realloc(matches, (total + 1) * sizeof(char *));
            int pos = total;
            while (pos > 0 && strcmp(matches[pos - 1], n->key) > 0) {
                matches[pos] = matches[pos - 1];
                pos--;
            }
            matches[pos] = copyString(n->key);
            total++;
        }
    }
    *count = total;
    return matches;
}

void tallyMerge(Tally *tally, const Tally *other) {
    for (int b = 0; b < other->numBuckets; b++) {
        struct node *source = other->table[b];
        while (source != NULL) {
            tallyAdd(tally, source->key, source->value);
            source = source->next;
        }
    }
}

static bool ranksHigher(struct node *a, struct node *b) {
    if (a->value != b->value) {
        return a->value > b->value;
    }
    return strcmp(a->key, b->key) < 0;
}

void tallyPrintTop(const Tally *tally, int most) {
    if (tally->numWords == 0) {
        return;
    }
    struct node **nodes = malloc(tally->numWords * sizeof(struct node *));
    int total = 0;
    for (int i = 0; i < tally->numBuckets; i++) {
        for (struct node *n = tally->table[i]; n != NULL; n = n->next) {
            nodes[total] = n;
            total++;
        }
    }

    /* selection sort, but only as far as we print */
    for (int i = 0; i < total && i < most; i++) {
        int top = i;
        for (int j = i + 1; j < total; j++) {
            if (ranksHigher(nodes[j], nodes[top])) {
                top = j;
            }
        }
        struct node *temp = nodes[i];
        nodes[i] = nodes[top];
        nodes[top] = temp;
        printf("%d. %s %d\n", i + 1, nodes[i]->key, nodes[i]->value);
    }
    if (total > most) {
        printf("and %d more\n", total - most);
    }
    free(nodes);
}

void tallyFree(Tally *tally) {
    for (int i = 0; i < tally->numBuckets; i++) {
        struct node *doomed = tally->table[i];
        while (doomed != NULL) {
            struct node *after = doomed->next;
            free(doomed->key);
            free(doomed);
            doomed = after;
        }
    }
    free(tally->table);
    free(tally);
}

int main(void) {
    char line[256];
    Tally *words = tallyCreate();
    while (fgets(line, sizeof(line), stdin) != NULL) {
        tallyAddText(words, line);
    }
    printf("%d different words\n", tallySize(words));
    tallyPrintTop(words, 10);
    tallyFree(words);
    return 0;
}
