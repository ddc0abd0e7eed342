/* Notes what the probes of source/probes.rs see. domain/trace.rs reads it. */

#pragma GCC visibility push(hidden)

enum { FIRST_SIGHTS = 12288, LAST_SIGHTS = 2048, SORT = 15, POINTER = 5, READS = 16, FILLS = 32, HAS_VALUE = 64 };

struct sight {
    unsigned probe, length, sort, frame;
    size address, value;
};

/* `what` is the probe's number, and then a byte for its sort. */
void *__roadtest_saw(size what, const volatile char *place, size length)
{
    unsigned probe = what >> 8, sort = what & 255;
    char *frame = *(char **)__builtin_frame_address(0);
    volatile struct sight *all = STATE.trace;
    if (!all)
        return (void *)place;
    /* The first is a heading, whose value counts the others. */
    size nth = all->value++;
    volatile struct sight *own = all + 1 + (nth < FIRST_SIGHTS ? nth : FIRST_SIGHTS + (nth - FIRST_SIGHTS) % LAST_SIGHTS);
    own->probe = probe;
    own->length = length;
    own->sort = sort;
    own->frame = frame - STATE.stack_floor;
    own->address = (size)place;
    own->value = 0;
    if (sort & FILLS)
        __roadtest_unset((void *)place, length);
    /* This may crash, so the rest has been noted first. */
    if (sort & READS && (sort & SORT) - 1 < POINTER && length <= sizeof own->value) {
        for (size n = 0; n < length; n++)
            ((volatile char *)&own->value)[n] = place[n];
        own->sort |= HAS_VALUE;
    }
    return (void *)place;
}

#pragma GCC visibility pop
