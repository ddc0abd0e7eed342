/* How a program starts and ends, for a `main` that is called many times in one worker. */

long __read(int, void *, size);
int __close(int);

#pragma GCC visibility push(hidden)

/* Twice what C promises. */
enum { MAX_HANDLERS = 64 };

static struct {
    int count;
    void (*all[MAX_HANDLERS])(void);
} __roadtest_handlers;

WEAK int atexit(void (*handler)(void))
{
    if (__roadtest_handlers.count == MAX_HANDLERS)
        return -1;
    __roadtest_handlers.all[__roadtest_handlers.count++] = handler;
    return 0;
}

/* Where exit is a proper way to end, the event returns, and the worker lives on for the next call. */
static _Noreturn void end(enum event how, int code, void *caller)
{
    if (!STATE.event)
        __builtin_trap();
    STATE.event(how, code, caller);
    leave();
}

static void finish(int code, void *caller)
{
    while (__roadtest_handlers.count)
        __roadtest_handlers.all[--__roadtest_handlers.count]();
    end(EXITED, code, caller);
}

WEAK void exit(int code) { finish(code, CALLER); }
WEAK void _exit(int code) { end(EXITED_AT_ONCE, code, CALLER); }
WEAK void _Exit(int code) { end(EXITED_AT_ONCE, code, CALLER); }

/* A `void main` gives 0, as it does in Visual Studio. The environment is empty. */
void __roadtest_run(int (*program)(int, char **, char **), int is_void)
{
    int count = 0;
    while (STATE.arguments[count])
        count++;
    int code = program(count, STATE.arguments, STATE.arguments + count);
    finish(is_void ? 0 : code, 0);
}

WEAK int rand(void) { return STATE.draw ? STATE.draw() : 0; }
WEAK long random(void) { return STATE.draw ? STATE.draw() : 0; }
/* It is a usual part of a seed. */
WEAK int getpid(void) { return 4093; }

/* Standard input is no real descriptor. */
WEAK long read(int descriptor, void *room, size length)
{
    long count = descriptor || !STATE.use_file ? -1 : STATE.use_file(READ_INPUT, room, (void *)length);
    return count < 0 ? __read(descriptor, room, length) : count;
}

WEAK int close(int descriptor)
{
    if ((unsigned)descriptor <= 2 && STATE.use_file)
        STATE.use_file(CLOSE_STANDARD, 0, (void *)(long)descriptor);
    return __close(descriptor);
}

#pragma GCC visibility pop
