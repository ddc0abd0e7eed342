/* Notices a write just past a block from malloc. Each block gets a tail, which is checked when the
   block is freed or the call ends. */

typedef unsigned long __attribute__((aligned(1), may_alias)) word;

void *__libc_malloc(size), *__libc_calloc(size, size), *__libc_realloc(void *, size), __libc_free(void *);
long __getdelim(char **, size *, int, void *);

#pragma GCC visibility push(hidden)

enum { TAIL_WORDS = 4, TAIL = TAIL_WORDS * sizeof(word), MAX_WATCHED = 32 };
static const word FILLING = 0xAAAAAAAAAAAAAAAA;

/* The first blocks of one call that are still in use. */
struct heap {
    int count;
    struct block { void *start; word *tail; void *made_at; } blocks[MAX_WATCHED];
};

/* Null while constructors run. */
static struct heap *__roadtest_heap;

static void check(const struct block *block)
{
    for (int n = 0; n < TAIL_WORDS; n++)
        if (block->tail[n] != FILLING)
            STATE.event(OVERRAN, 0, block->made_at);
}

static void *watch(char *start, size length, void *made_at)
{
    struct heap *heap = __roadtest_heap;
    STATE.has_allocated = 1;
    if (start && heap && heap->count < MAX_WATCHED) {
        word *tail = (word *)(start + length);
        for (int n = 0; n < TAIL_WORDS; n++)
            tail[n] = FILLING;
        heap->blocks[heap->count++] = (struct block){start, tail, made_at};
    }
    return start;
}

/* Checks a block for the last time. */
static void *unwatch(void *start)
{
    struct heap *heap = __roadtest_heap;
    for (int n = heap ? heap->count : 0; n--;)
        if (heap->blocks[n].start == start) {
            check(&heap->blocks[n]);
            heap->blocks[n] = heap->blocks[--heap->count];
            break;
        }
    return start;
}

/* A length that is out of all reach stays so. */
static size with_tail(size length) { return length + TAIL < length ? length : length + TAIL; }

static size product(size count, size each) { return each && count > -1UL / each ? -1UL : count * each; }

static void *allocate(size length, void *made_at) { return watch(__libc_malloc(with_tail(length)), length, made_at); }

static void *resize(void *old, size length, void *made_at)
{
    /* With a length of 0, this frees. */
    return watch(__libc_realloc(unwatch(old), old && !length ? 0 : with_tail(length)), length, made_at);
}

WEAK void *malloc(size length) { return allocate(length, CALLER); }
WEAK void *realloc(void *old, size length) { return resize(old, length, CALLER); }
WEAK void *reallocarray(void *old, size count, size each) { return resize(old, product(count, each), CALLER); }
WEAK void free(void *start) { __libc_free(unwatch(start)); }

WEAK void *calloc(size count, size each)
{
    size length = product(count, each);
    return watch(__libc_calloc(1, with_tail(length)), length, CALLER);
}

WEAK char *strdup(const char *text)
{
    size length = 0;
    while (text[length++]) {}
    char *copy = allocate(length, CALLER);
    while (copy && length--)
        copy[length] = text[length];
    return copy;
}

/* These may move a block without our knowing. */
WEAK long getdelim(char **line, size *room, int end, void *stream)
{
    unwatch(line ? *line : 0);
    return __getdelim(line, room, end, stream);
}

WEAK long getline(char **line, size *room, void *stream)
{
    unwatch(line ? *line : 0);
    return __getdelim(line, room, '\n', stream);
}

#pragma GCC visibility pop
