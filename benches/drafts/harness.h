/* A harness prints what a solution does on many inputs that its comments allow. It shares no code with roadtest. */
#include SOLUTION

#include <stdio.h>
#include <stdlib.h>
#include <string.h>


#define TIMES(count) for (int round = 0; round < (count); round++)
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define ONE_OF(array) (array)[between(0, COUNT(array) - 1)]

static unsigned long long harness_state = 88172645463325252ULL;

static int between(int least, int most)
{
    harness_state ^= harness_state << 13;
    harness_state ^= harness_state >> 7;
    harness_state ^= harness_state << 17;
    return least + (int)(harness_state % (unsigned long long)(most - least + 1));
}

/* Each of these lies among junk, and lasts until the eighth after it. */
static void *among_junk(void)
{
    static int rooms[8][512], next;
    int *room = rooms[next++ % 8];
    return (int *)memset(room, between(1, 255), sizeof *rooms) + 128;
}

static char *some_text(int least, int most, const char *alphabet)
{
    char *text = among_junk();
    int length = between(least, most);
    for (int n = 0; n < length; n++)
        text[n] = alphabet[between(0, (int)strlen(alphabet) - 1)];
    text[length] = '\0';
    return text;
}

static int *some_numbers(int count, int least, int most)
{
    int *numbers = among_junk();
    for (int n = 0; n < count; n++)
        numbers[n] = between(least, most);
    return numbers;
}

static int harness_order(const void *one, const void *other) { return *(const int *)one - *(const int *)other; }

static int *in_order(int *numbers, int count)
{
    qsort(numbers, count, sizeof *numbers, harness_order);
    return numbers;
}

static void say(long long number) { printf("%lld\n", number); }
static void say_real(double number) { printf("%.3f\n", number + 0.0000123); }
static void say_text(const char *text) { printf("\"%.300s\"\n", text ? text : "(null)"); }

static void say_numbers(const int *numbers, int count)
{
    for (int n = 0; n < count && n < 300; n++)
        printf("%d ", numbers[n]);
    puts("");
}

static void exercise(void);

int main(void)
{
    
    exercise();
    return 0;
}
