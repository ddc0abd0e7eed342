/* How many bits are set. */
int countBits(unsigned value)
{
    int count = 0;
    while (value != 0) {
        count += value & 1;
        value >>= 1;
    }
    return count;
}

/* The value with one bit set, if `on` is not 0, or else cleared. Bit 0 is the lowest, and bit 31 the highest. */
unsigned setBit(unsigned value, int bit, int on)
{
    if (on)
        return value | 1u << bit;
    return value & ~(1u << bit);
}

/* Write a number that is not negative in a base from 2 to 16, with capital letters. */
void toBase(int number, int base, char *digits)
{
    char reversed[40];
    int n = 0;
    do {
        int digit = number % base;
        reversed[n++] = digit < 10 ? '0' + digit : 'A' + digit - 10;
        number /= base;
    } while (number > 0);
    for (int i = 0; i < n; i++)
        digits[i] = reversed[n - 1 - i];
    digits[n] = '\0';
}

/* How many steps of the 3n + 1 rule lead from a positive number to 1. */
int collatzSteps(long start)
{
    int steps = 0;
    while (start != 1) {
        start = start % 2 == 0 ? start / 2 : 3 * start + 1;
        steps++;
    }
    return steps;
}

/* The base to a power that is 0 or more. */
long power(int base, int exponent)
{
    long result = 1;
    for (int i = 0; i < exponent; i++)
        result *= base;
    return result;
}
