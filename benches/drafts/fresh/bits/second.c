int countBits(unsigned value)
{
    int count = 0;
    for (int bit = 0; bit < 32; bit++) count += (value & 1u << bit) != 0;
    return count;
}

unsigned setBit(unsigned value, int bit, int on)
{
    unsigned mask = 1;
    while (bit--) mask *= 2;
    return (value | mask) - (on ? 0 : mask);
}

void toBase(int number, int base, char *digits)
{
    long place = 1;
    while (place * base <= number) place *= base;
    for (; place; place /= base) *digits++ = "0123456789ABCDEF"[number / place % base];
    *digits = 0;
}

int collatzSteps(long start)
{
    int steps = 0;
    for (; start > 1; steps++, start /= 2)
        if (start % 2) start = 3 * start + 1, steps++;
    return steps;
}

long power(int base, int exponent) { return exponent ? base * power(base, exponent - 1) : 1; }
