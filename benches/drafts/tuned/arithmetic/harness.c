#include "harness.h"

static void exercise(void)
{
    for (int n = 0; n < 3000; n++)
        say(isPrime(n) + 2 * isArmstrong(n) + 4LL * fibonacci(n < 30 ? n : 0));
    for (int a = 1; a < 30; a++)
        for (int b = 1; b < 30; b++) {
            say(gcd(a, b));
            for (int c = 1; c < 30; c++)
                say(triangle(a, b, c));
        }
}
