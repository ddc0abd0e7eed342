/* What runtime.c and checks.c share with each other, and with the worker. */

#define CALLER __builtin_return_address(0)

typedef unsigned long size;

#pragma GCC visibility push(hidden)

enum event { OVER_BUDGET, OVERFLOWED, OVERRAN, OVERLAPPED, EXITED, EXITED_AT_ONCE, BAD_READ, BAD_WRITE, MISSING };

typedef void thunk(unsigned long function, void **arguments, void **result);

enum { MAX_UNITS = 128, KINDS_OF_DATA = 4 };

/* `Runtime` in worker/library.rs. `event` is null while constructors run. */
extern struct state {
    long steps_left;
    char *stack_floor;
    unsigned long junk;
    void (*event)(int kind, long detail, void *at);
    long (*use_file)(int request, const void *first, const void *second);
    int (*draw)(void);
    char **arguments;
    long first_second;
    void *no_return;
    void *called_from;
    long microseconds;
    int beside;
    int has_allocated;
    int *constants;
    void *base;
    void (*enter)(thunk *call, unsigned long function, void **arguments, void **result, char *stack);
    void (*leave)(void);
    void (*finish)(int code, void *caller);
    /* The rest is for checks.c. */
    void *(*use_heap)(int request, void *block, size length, void *at);
    struct range { size start, length; } heap, stack, library;
    size bytes_handled;
    /* If this is not null, each access marks its place in the code there with `running`. */
    unsigned char *reached, running;
    struct globals { size count; struct { void *first; size count; } of_unit[MAX_UNITS]; struct range gaps[KINDS_OF_DATA]; } *globals;
    /* The rest is for search.h. */
    unsigned char *coverage;
    void *overflowed;
    unsigned mutant;
    /* For trace.h. */
    struct sight *trace;
} __roadtest_state;

#define STATE __roadtest_state

/* Has a fault in these statements blamed on the line that called our stand-in. */
#define FOR_CALLER(...) (STATE.called_from = CALLER, ({ __VA_ARGS__; }), STATE.called_from = 0)

int __roadtest_print_into(char *to, size room, const char *format, __builtin_va_list arguments);

#pragma GCC visibility pop
