#include <stdio.h>

/* A for 85 and over, B for 70, C for 55, D for 40, and otherwise F. */
char letterGrade(int score)
{
    if (score >= 85) return 'A';
    if (score >= 70) return 'B';
    if (score >= 55) return 'C';
    if (score >= 40) return 'D';
    return 'F';
}

/* Nothing on the first 12,000, then 20% up to 50,000, and 40% above that. */
double incomeTax(double income)
{
    if (income <= 12000)
        return 0;
    if (income <= 50000)
        return (income - 12000) * 0.2;
    return 7600 + (income - 50000) * 0.4;
}

/* In cents: 450 up to 500 g, and 120 more for each 250 g begun. Express doubles it. Over 20 kg is refused with -1. */
int postage(int grams, int express)
{
    if (grams > 20000)
        return -1;
    int cents = 450;
    if (grams > 500)
        cents += (grams - 500 + 249) / 250 * 120;
    return express ? 2 * cents : cents;
}

typedef struct {
    char name[12];
    int quantity;
    int price;
} Item;

/* The total of quantity times price. A line of 10 or more gets one free. */
int orderTotal(const Item items[], int count)
{
    int total = 0;
    for (int i = 0; i < count; i++) {
        int paid = items[i].quantity >= 10 ? items[i].quantity - 1 : items[i].quantity;
        total += paid * items[i].price;
    }
    return total;
}

/* Print the numbers from 1 to n, one a line, with Fizz for multiples of 3, Buzz for 5 and FizzBuzz for both. */
void fizzBuzz(int n)
{
    for (int i = 1; i <= n; i++) {
        if (i % 15 == 0) printf("FizzBuzz\n");
        else if (i % 3 == 0) printf("Fizz\n");
        else if (i % 5 == 0) printf("Buzz\n");
        else printf("%d\n", i);
    }
}
