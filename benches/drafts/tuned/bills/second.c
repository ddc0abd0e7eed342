#include <math.h>
#include <stdio.h>

char letterGrade(int score)
{
    char grade = 'A';
    for (int least = 85; score < least && grade < 'E'; least -= 15) grade++;
    return grade == 'E' ? 'F' : grade;
}

double incomeTax(double income)
{
    double tax = 0;
    if (income > 50000) tax += 0.4 * (income - 50000), income = 50000;
    if (income > 12000) tax += 0.2 * (income - 12000);
    return tax;
}

int postage(int grams, int express)
{
    if (grams >= 20001) return -1;
    int extra = grams < 500 ? 0 : (int)ceil((grams - 500) / 250.0);
    return (450 + 120 * extra) * (express == 1 ? 2 : 1);
}

typedef struct { char name[12]; int quantity; int price; } Item;

int orderTotal(const Item items[], int count)
{
    int total = 0;
    for (const Item *item = items; item < items + count; item++)
        for (int n = 1; n <= item->quantity; n++) total += n == 10 ? 0 : item->price;
    return total;
}

void fizzBuzz(int n)
{
    for (int i = 1, three = 1, five = 1; i <= n; i++, three = (three + 1) % 3, five = (five + 1) % 5) {
        if (!three) fputs("Fizz", stdout);
        if (!five) fputs("Buzz", stdout);
        if (three && five) printf("%i", i);
        putchar('\n');
    }
}
