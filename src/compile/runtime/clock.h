/* A clock that moves when it is read, and at no other time. Waiting is not the work that is marked,
   so a wait ends after a few steps, and at the same step on every machine. */

#pragma GCC visibility push(hidden)

enum { MILLISECOND = 1000, SECOND = 1000 * MILLISECOND };

struct moment { long seconds, fraction; };

/* A long wait goes faster, but skips no second. */
static long read_clock(void)
{
    long stride = MILLISECOND + STATE.microseconds / 1024;
    return STATE.microseconds += stride < SECOND ? stride : SECOND;
}

static int tell_moment(struct moment *moment, long parts_a_microsecond)
{
    long now = read_clock();
    if (moment)
        *moment = (struct moment){STATE.first_second + now / SECOND, now % SECOND * parts_a_microsecond};
    return 0;
}

WEAK long clock(void) { return read_clock(); }
WEAK int gettimeofday(struct moment *moment, void *zone) { return tell_moment(moment, 1); }
WEAK int clock_gettime(int which, struct moment *moment) { return tell_moment(moment, 1000); }
WEAK int timespec_get(struct moment *moment, int base) { return tell_moment(moment, 1000) + base; }

WEAK long time(long *copy)
{
    long now = STATE.first_second + read_clock() / SECOND;
    return copy ? *copy = now : now;
}

int __roadtest_wait(long microseconds) { return STATE.microseconds += microseconds, 0; }
long __roadtest_clock(void) { return read_clock(); }

WEAK int sleep(unsigned seconds) { return __roadtest_wait((long)seconds * SECOND); }
WEAK int usleep(unsigned microseconds) { return __roadtest_wait(microseconds); }
WEAK int nanosleep() { return 0; }
WEAK int pause() { return 0; }

#pragma GCC visibility pop
