#include <stdbool.h>

int countCoins(int cents) { return cents == 0 ? 0 : 1 + countCoins(cents - (cents > 24 ? 25 : cents > 9 ? 10 : cents > 4 ? 5 : 1)); }

int ticketPrice(int age, bool isMember) { return (age > 2) * (6 + 6 * (age > 15 && age < 65) - 2 * isMember); }

int bestProfit(const int prices[], int days)
{
    int best = 0;
    for (int sold = 0; sold < days; sold++)
        for (int bought = 0; bought < sold; bought++)
            if (prices[sold] - prices[bought] > best) best = prices[sold] - prices[bought];
    return best;
}

int yearsToReach(int savings, int goal) { return savings >= goal ? 0 : 1 + yearsToReach(savings * 11 / 10, goal); }
