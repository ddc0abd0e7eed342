/* Part of runtime.c: notices a write just past a block from malloc.
   Each block gets a tail, which is looked at when the block is freed or the call ends. */

typedef unsigned long size;

void *__libc_calloc(size, size), *__libc_realloc(void *, size), __libc_free(void *);
long __getdelim(char **, size *, int, void *);

#pragma GCC visibility push(hidden)

/* The filling is that of fresh memory from malloc. */
enum { TAIL = 32, FILLING = 0xAA, MAX_WATCHED = 64 };

/* The first blocks of one call that are still in use. */
struct heap {
    int count;
    struct block { unsigned char *start, *end; void *made_at; } blocks[MAX_WATCHED];
};

/* Null while constructors run. */
static struct heap *__roadtest_heap;

static void overran(void *made_at);

static void inspect(const struct block *block)
{
    for (int n = 0; n < TAIL; n++)
        if (block->end[n] != FILLING)
            overran(block->made_at);
}

static void *release(void *start)
{
    struct heap *heap = __roadtest_heap;
    for (int n = 0; heap && n < heap->count; n++)
        if (heap->blocks[n].start == start) {
            inspect(&heap->blocks[n]);
            heap->blocks[n] = heap->blocks[--heap->count];
        }
    return start;
}

/* A length that is out of all reach stays so. */
static size with_tail(size length) { return length + TAIL < length ? length : length + TAIL; }

static size product(size count, size each) { return each && count > -1UL / each ? -1UL : count * each; }

static void *watch(unsigned char *start, size length, void *made_at)
{
    struct heap *heap = __roadtest_heap;
    if (start && heap && heap->count < MAX_WATCHED) {
        __builtin_memset(start + length, FILLING, TAIL);
        heap->blocks[heap->count++] = (struct block){start, start + length, made_at};
    }
    return start;
}

static void *resize(void *old, size length, void *made_at)
{
    /* With a length of 0, this frees. */
    return watch(__libc_realloc(release(old), old && !length ? 0 : with_tail(length)), length, made_at);
}

/* A submission's own function of the same name wins. */
#define WEAK __attribute__((weak))

WEAK void *malloc(size length) { return resize(0, length, CALLER); }
WEAK void *realloc(void *old, size length) { return resize(old, length, CALLER); }
WEAK void *reallocarray(void *old, size count, size each) { return resize(old, product(count, each), CALLER); }
WEAK void free(void *start) { __libc_free(release(start)); }

WEAK void *calloc(size count, size each)
{
    size length = product(count, each);
    return watch(__libc_calloc(1, with_tail(length)), length, CALLER);
}

WEAK char *strdup(const char *text)
{
    size length = __builtin_strlen(text) + 1;
    char *copy = resize(0, length, CALLER);
    return copy ? __builtin_memcpy(copy, text, length) : 0;
}

/* These may move a block without our knowing. */
WEAK long getdelim(char **line, size *room, int end, void *stream)
{
    release(line ? *line : 0);
    return __getdelim(line, room, end, stream);
}

WEAK long getline(char **line, size *room, void *stream)
{
    release(line ? *line : 0);
    return __getdelim(line, room, '\n', stream);
}

#pragma GCC visibility pop
