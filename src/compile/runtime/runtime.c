/* Linked into every submission. Its other half is worker/handlers.rs.
   It calls nothing like strlen or memset, as the submission may have its own. */

#include <setjmp.h>

#include "state.h"

/* A submission's own function of the same name wins. */
#define WEAK __attribute__((weak))

#pragma GCC visibility push(hidden)

static void enter(thunk *call, unsigned long function, void **arguments, void **result, char *stack);
static _Noreturn void leave(void);
static _Noreturn void finish(int code, void *caller);

extern char __ehdr_start;
int __roadtest_constants[16];
void *__roadtest_thunk_frame;

__attribute__((used)) struct state __roadtest_state = {.constants = __roadtest_constants, .base = &__ehdr_start, .enter = enter, .leave = leave, .finish = finish};

static jmp_buf *__roadtest_entered;

#pragma GCC visibility pop

#include "clock.h"
#include "files.h"
#include "formats.h"
#include "heap.h"
#include "junk.h"
#include "process.h"
#include "search.h"
#include "strings.h"
#include "trace.h"

#pragma GCC visibility push(hidden)

__attribute__((visibility("default"))) struct state *roadtest_attach(void) { return &STATE; }

/* Makes the call with the stack pointer moved down to `stack`. */
static void enter(thunk *call, unsigned long function, void **arguments, void **result, char *stack)
{
    jmp_buf entered;
    struct heap heap;
    heap.count = __roadtest_handlers.count = 0;
    __roadtest_entered = &entered;
    __roadtest_heap = &heap;
    if (!_setjmp(entered)) {
        void *volatile passed = __builtin_alloca((char *)&entered - stack);
        (void)passed;
        call(function, arguments, result);
    }
    for (int n = 0; n < __roadtest_heap->count; n++)
        check(&__roadtest_heap->blocks[n]);
}

static void leave(void) { _longjmp(*__roadtest_entered, 1); }

/* Between a global variable and its buffer. It takes no step, and is no function of the student's. */
void __roadtest_carry(volatile char *to, const volatile char *from, unsigned long count)
{
    while (count--)
        *to++ = *from++;
}

__attribute__((noinline)) static void over_budget(char *frame, void *block)
{
    /* With the registers saved here, the stack holds all that the call is working on. */
    __builtin_unwind_init();
    STATE.event(OVER_BUDGET, (long)frame, block);
    __asm__ volatile("" ::: "memory");
}

/* The compiler calls this in every basic block. */
void __sanitizer_cov_trace_pc(void)
{
    /* Unlike the frame's address, this needs no frame. */
    char *frame = __builtin_dwarf_cfa();
    if (__builtin_expect(--STATE.steps_left < 0 || frame < STATE.stack_floor, 0) && STATE.event)
        over_budget(frame, CALLER);
}

/* A function that owes a value has none. That is a fault if the grader is the one waiting for
   it. A helper's caller gets junk, which varies, so the answer must not depend on it. */
int __roadtest_fell_off(void *callers_frame)
{
    if (callers_frame == __roadtest_thunk_frame)
        STATE.no_return = CALLER;
    return 1;
}

int __roadtest_junk(void) { return STATE.beside; }

void __roadtest_pad(int *room, unsigned long bytes)
{
    for (unsigned long n = 0; n < bytes / sizeof *room; n++)
        room[n] = STATE.beside;
}

void *__roadtest_inside(void *element, void *array, unsigned long size)
{
    /* Just past a local array, the memory checks can name it. */
    if ((unsigned long)array - STATE.stack.start < STATE.stack.length && (unsigned long)element - (unsigned long)array == size)
        return element;
    if (size && (unsigned long)element - (unsigned long)array >= size)
        STATE.event(OVERFLOWED, 0, CALLER);
    return element;
}

/* The C library has just written a string to an array of this size, unless that is 0. */
static int overflows(void *array, unsigned long size)
{
    for (unsigned long n = 0; n < size; n++)
        if (!((const char *)array)[n])
            return 0;
    return size && STATE.event;
}

char *__roadtest_filled(char *result, void *array, unsigned long size)
{
    if (result && overflows(array, size))
        STATE.event(OVERFLOWED, 0, CALLER);
    return result;
}

int __roadtest_counted(int result, int least, void *array, unsigned long size)
{
    if (result >= least && overflows(array, size))
        STATE.event(OVERFLOWED, 0, CALLER);
    return result;
}

void __stack_chk_fail(void) { STATE.event(OVERFLOWED, 0, 0); }

void __roadtest_missing(long number) { STATE.event(MISSING, number, 0); }

/* The console is not the work that is marked. */
WEAK int system() { return 0; }
