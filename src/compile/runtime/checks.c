/* Linked into a submission whose memory is checked. The compiler calls these before each access, and
   marks the gaps round local variables in the shadow. worker/shadow.rs says what the marks mean. */

#include "state.h"

void *__memset_chk(void *, int, size, size), *__memmove_chk(void *, const void *, size, size);

#pragma GCC visibility push(hidden)

/* With a constant, clang turns __memset_chk into memset, which the linker sends back here. */
static const volatile size __roadtest_any_room = -1;

#define SHADOW(at) ((signed char *)(((size)(at) >> 3) + 0x7fff8000))
#define HOLDS(range, at) ((at) - (range).start < (range).length)
/* Whatever lies below this on the stack belongs to a function that has returned. */
#define FRAME ((size)__builtin_dwarf_cfa())

typedef size __attribute__((aligned(1), may_alias)) eight_marks;

/* Reports the first of these bytes that may not be used. Memory that has no shadow is libc's or the worker's. */
__attribute__((noinline)) static void check(const void *start, size length, enum event use, size frame, void *caller)
{
    size at = (size)start;
    int is_heap = HOLDS(STATE.heap, at), is_stack = HOLDS(STATE.stack, at);
    struct range range = is_heap ? STATE.heap : is_stack ? STATE.stack : STATE.library;
    if (!length || !HOLDS(range, at))
        return;
    if (is_stack && at < frame)
        return STATE.event(use, at, caller);
    size left = range.start + range.length - at, end = at + (length < left ? length : left);
    for (size word = at & ~7UL; word < end; word += 8) {
        while (word + 64 < end && *(eight_marks *)SHADOW(word) == (is_heap ? 0x0808080808080808 : 0))
            word += 64;
        int mark = *SHADOW(word), good = mark < 0 ? 0 : mark || is_heap ? mark : 8;
        if (good < 8 && word + good < end)
            return STATE.event(use, word + good < at ? at : word + good, caller);
    }
}

static inline __attribute__((always_inline)) int is_plainly_good(size at, size length, size frame)
{
    if (HOLDS(STATE.heap, at))
        return (at & 7) + length <= (size)*SHADOW(at);
    if (HOLDS(STATE.stack, at) ? at < frame : !HOLDS(STATE.library, at))
        return 0;
    return (long)((at & 7) + length) <= (*SHADOW(at) ? *SHADOW(at) : 8);
}

/* The size is `PLACES` in worker/watch.rs. A helper has other places for each function that calls it. */
#define PLACE(caller) (((size)(caller) / 4 + STATE.running * 977) % 4096)

#define HOOK(name, length, use)                                  \
    void __asan_##name##_noabort(void *at, size given)           \
    {                                                            \
        if (__builtin_expect(STATE.reached != 0, 0))             \
            STATE.reached[PLACE(CALLER)] = STATE.running;        \
        if (!is_plainly_good((size)at, length, FRAME))           \
            check(at, length, use, FRAME, CALLER);               \
    }
#define HOOKS(suffix, length) HOOK(load##suffix, length, BAD_READ) HOOK(store##suffix, length, BAD_WRITE)

HOOKS(1, 1) HOOKS(2, 2) HOOKS(4, 4) HOOKS(8, 8) HOOKS(16, 16) HOOKS(N, given)

static void mark(size start, size end, int with) { __memset_chk(SHADOW(start), with, (end - start) >> 3, __roadtest_any_room); }

/* The frames that a longjmp or an exit leaves behind never clear their own marks. */
void __asan_handle_no_return(void)
{
    if (HOLDS(STATE.stack, FRAME))
        mark(FRAME, STATE.stack.start + STATE.stack.length, 0);
}

/* An array whose length is only known when it runs has 32 bytes or more on each side. */
void __asan_alloca_poison(size start, size length)
{
    size end = start + length;
    mark(start - 32, start, 0xCA);
    mark(end & ~7UL, ((end + 31) & ~31UL) + 32, 0xCB);
    if (end & 7)
        *SHADOW(end) = end & 7;
}

void __asan_allocas_unpoison(size top, size bottom)
{
    if (top && top <= bottom)
        mark(top, bottom, 0);
}

/* clang calls these for a long run of marks. */
#define SETS(with) void __asan_set_shadow_##with(void *marks, size count) { __memset_chk(marks, 0x##with, count, __roadtest_any_room); }
SETS(00) SETS(01) SETS(02) SETS(03) SETS(04) SETS(05) SETS(06) SETS(07) SETS(f1) SETS(f2) SETS(f3)

/* The compiler leaves a gap only after each global. The linker puts these just before the submission's first of each kind. */
#define GAP(name, place, ...) static __VA_ARGS__ char __roadtest_##name[512] __attribute__((section(place ".gap"), aligned(32)))
GAP(zeros, ".bss");
GAP(data, ".data") = {0};
GAP(constants, ".rodata", const) = {0};
GAP(pointers, ".data.rel.ro.local") = {0};
#define RANGE(name) (struct range){(size)__roadtest_##name, sizeof __roadtest_##name}

/* Each unit's constructor calls this. The worker marks the gaps once the library is loaded. */
void __asan_register_globals(void *first, size count)
{
    static struct globals __roadtest_globals;
    struct globals *all = STATE.globals = &__roadtest_globals;
    all->gaps[0] = RANGE(zeros);
    all->gaps[1] = RANGE(data);
    all->gaps[2] = RANGE(constants);
    all->gaps[3] = RANGE(pointers);
    if (all->count < MAX_UNITS) {
        all->of_unit[all->count].first = first;
        all->of_unit[all->count++].count = count;
    }
}

void __asan_unregister_globals(void) {}

#pragma GCC visibility pop

#include "checked_libc.h"
#include "checked_formats.h"
