#include <math.h>
#include <stdbool.h>

bool isPrime(int n)
{
    int divisors = 0;
    for (int d = 1; d <= n; d++) divisors += n % d == 0;
    return divisors == 2;
}

int gcd(int a, int b)
{
    int d = a < b ? a : b;
    while (a % d || b % d) d--;
    return d;
}

int fibonacci(int n) { return (int)round(pow((1 + sqrt(5)) / 2, n) / sqrt(5)); }

static int cubes(int n) { return n ? n % 10 * (n % 10) * (n % 10) + cubes(n / 10) : 0; }

bool isArmstrong(int number) { return cubes(number) == number; }

enum Kind { NONE, SCALENE, ISOSCELES, EQUILATERAL, RIGHT };

enum Kind triangle(int a, int b, int c)
{
    int longest = a > b ? (a > c ? a : c) : (b > c ? b : c), equal = (a == b) + (b == c) + (a == c);
    if (2 * longest >= a + b + c) return NONE;
    if (2 * longest * longest == a * a + b * b + c * c) return RIGHT;
    return equal == 3 ? EQUILATERAL : equal ? ISOSCELES : SCALENE;
}
