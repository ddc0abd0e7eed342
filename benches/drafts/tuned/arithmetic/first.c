#include <stdbool.h>
#include <stdio.h>

bool isPrime(int n)
{
    if (n == 0 || n == 1) return false;
    for (int d = 2; d < n; d++)
        if (n % d == 0) return false;
    return true;
}

int gcd(int a, int b)
{
    while (a != b)
        if (a > b) a -= b;
        else b -= a;
    return a;
}

int fibonacci(int n) { return n == 0 || n == 1 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

bool isArmstrong(int number)
{
    char text[16];
    int sum = 0;
    sprintf(text, "%d", number);
    for (char *at = text; *at; at++) sum += (*at - '0') * (*at - '0') * (*at - '0');
    return sum == number;
}

enum Kind { NONE, SCALENE, ISOSCELES, EQUILATERAL, RIGHT };

enum Kind triangle(int a, int b, int c)
{
    if (a > b) return triangle(b, a, c);
    if (b > c) return triangle(a, c, b);
    if (a + b <= c) return NONE;
    if (a == c) return EQUILATERAL;
    if (a == b || b == c) return ISOSCELES;
    return a * a + b * b == c * c ? RIGHT : SCALENE;
}
