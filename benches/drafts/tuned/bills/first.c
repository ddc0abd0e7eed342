#include <math.h>
#include <stdio.h>

char letterGrade(int score) { return score < 40 ? 'F' : "DCBAA"[(score - 40) / 15]; }

double incomeTax(double income) { return fmax(income - 12000, 0) / 5 + fmax(income - 50000, 0) / 5; }

int postage(int grams, int express)
{
    int cents = 450;
    for (int covered = 500; covered < grams; covered += 250) cents += 120;
    return grams <= 20000 ? cents << (express != 0) : -1;
}

typedef struct { char name[12]; int quantity; int price; } Item;

int orderTotal(const Item items[], int count)
{
    return count == 0 ? 0 : (items->quantity - (items->quantity > 9)) * items->price + orderTotal(items + 1, count - 1);
}

void fizzBuzz(int n)
{
    if (n == 0) return;
    fizzBuzz(n - 1);
    if (n % 3 && n % 5) printf("%d", n);
    printf("%s%s\n", n % 3 ? "" : "Fizz", n % 5 ? "" : "Buzz");
}
