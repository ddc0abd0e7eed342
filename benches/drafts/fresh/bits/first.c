#include <string.h>

int countBits(unsigned value) { return value ? 1 + countBits(value & (value - 1)) : 0; }

unsigned setBit(unsigned value, int bit, int on) { return (value >> bit & 1) == (on != 0) ? value : value ^ 1u << bit; }

void toBase(int number, int base, char *digits)
{
    *digits = 0;
    if (number >= base) toBase(number / base, base, digits);
    strncat(digits, &"0123456789ABCDEF"[number % base], 1);
}

int collatzSteps(long start) { return start == 1 ? 0 : 1 + collatzSteps(start & 1 ? 3 * start + 1 : start >> 1); }

long power(int base, int exponent)
{
    if (exponent == 0) return 1;
    long half = power(base, exponent / 2);
    return half * half * (exponent % 2 ? base : 1);
}
