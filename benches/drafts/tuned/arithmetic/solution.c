#include <stdbool.h>

/* Whether n is a prime number. It is never negative. */
bool isPrime(int n)
{
    if (n < 2)
        return false;
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0)
            return false;
    return true;
}

/* The greatest common divisor of two positive numbers. */
int gcd(int a, int b)
{
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The nth Fibonacci number, where the 0th is 0 and the 1st is 1. */
int fibonacci(int n)
{
    int previous = 1, current = 0;
    for (int i = 0; i < n; i++) {
        int next = previous + current;
        previous = current;
        current = next;
    }
    return current;
}

/* Whether a number is the sum of the cubes of its digits, as 153 is. */
bool isArmstrong(int number)
{
    int sum = 0;
    for (int rest = number; rest > 0; rest /= 10) {
        int digit = rest % 10;
        sum += digit * digit * digit;
    }
    return sum == number;
}

enum Kind { NONE, SCALENE, ISOSCELES, EQUILATERAL, RIGHT };

/* What kind of triangle has these sides, which are positive. */
enum Kind triangle(int a, int b, int c)
{
    if (a + b <= c || a + c <= b || b + c <= a)
        return NONE;
    if (a == b && b == c)
        return EQUILATERAL;
    if (a * a + b * b == c * c || a * a + c * c == b * b || b * b + c * c == a * a)
        return RIGHT;
    return a == b || b == c || a == c ? ISOSCELES : SCALENE;
}
