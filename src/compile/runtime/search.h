/* Only a model solution calls these, and the linker drops them from a submission. */

#pragma GCC visibility push(hidden)

/* These are `SITES` and `COMPARISONS` in domain/coverage.rs. */
enum { SITES = 4096, COMPARISONS = 1365 };

/* Counts a visit to a part of the model, and says whether the running mutant is one of that part's. */
int __roadtest_site(unsigned site, unsigned first, unsigned end)
{
    if (STATE.coverage && STATE.coverage[site % SITES] < 255)
        STATE.coverage[site % SITES]++;
    return STATE.mutant - first < end - first;
}

int __roadtest_is(unsigned mutant) { return STATE.mutant == mutant; }

/* Keeps how near a comparison has come to a tie from below, whether it has been one, and how near from above. */
static void compared(size place, double gap)
{
    unsigned char *slots = STATE.coverage + SITES + place % COMPARISONS * 3;
    unsigned char *slot = slots + (gap >= 0) + (gap > 0);
    int distance = 0;
    for (gap = gap < 0 ? -gap : gap; gap > 16 && distance < 230; gap *= 0.75)
        distance++;
    int nearness = 255 - (distance ? 17 + distance : gap > 0 && gap < 1 ? 1 : gap <= 16 ? (int)gap : 254);
    if (nearness > *slot)
        *slot = nearness;
}

/* The compiler calls these with the two sides of each comparison. */
#define TRACE(name, type, unit)                                    \
    void __sanitizer_cov_trace_##name(type one, type other)        \
    {                                                              \
        if (STATE.coverage)                                        \
            compared((size)CALLER, ((double)one - other) / unit);  \
    }
#define TRACES(width, type) TRACE(cmp##width, type, 1) TRACE(const_cmp##width, type, 1)

TRACES(1, signed char) TRACES(2, short) TRACES(4, int) TRACES(8, long)
TRACE(cmpf, float, 0.01) TRACE(cmpd, double, 0.01)

/* The labels come after their number and their width. */
void __sanitizer_cov_trace_switch(long value, long *labels)
{
    for (long n = 0; STATE.coverage && n < labels[0]; n++)
        compared((size)CALLER + 97 * n, (double)(int)value - (int)labels[2 + n]);
}

/* The compiler calls these after arithmetic that has no defined result, or an index that is out of range. */
#define UNDEFINED(name) \
    void __ubsan_handle_##name(void) { STATE.overflowed = STATE.overflowed ? STATE.overflowed : CALLER; }

UNDEFINED(add_overflow) UNDEFINED(sub_overflow) UNDEFINED(mul_overflow) UNDEFINED(negate_overflow)
UNDEFINED(divrem_overflow) UNDEFINED(shift_out_of_bounds) UNDEFINED(float_cast_overflow) UNDEFINED(out_of_bounds)

#pragma GCC visibility pop
