#include <stdbool.h>

int countCoins(int cents) { return cents / 25 + cents % 25 / 10 + cents % 25 % 10 / 5 + cents % 5; }

int ticketPrice(int age, bool isMember)
{
    if (age <= 2) return 0;
    if (age >= 16 && age <= 64) return isMember ? 10 : 12;
    return isMember ? 4 : 6;
}

int bestProfit(const int prices[], int days)
{
    int dearest = 0, best = 0;
    while (days--) {
        if (prices[days] > dearest) dearest = prices[days];
        if (dearest - prices[days] > best) best = dearest - prices[days];
    }
    return best;
}

int yearsToReach(int savings, int goal)
{
    int years = 0;
    for (long all = savings; all < goal; all = all * 110 / 100) years++;
    return years;
}
