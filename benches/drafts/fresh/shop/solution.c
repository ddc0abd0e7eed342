#include <stdbool.h>

/* The fewest coins of 25, 10, 5 and 1 cents that make the amount. */
int countCoins(int cents)
{
    const int coins[] = {25, 10, 5, 1};
    int used = 0;
    for (int i = 0; i < 4; i++) {
        used += cents / coins[i];
        cents %= coins[i];
    }
    return used;
}

/* A ticket is 12. It is 6 for a child under 16 or anyone of 65 or more, and a member pays 2 less. Under 3 it is free. */
int ticketPrice(int age, bool isMember)
{
    if (age < 3)
        return 0;
    int price = age < 16 || age >= 65 ? 6 : 12;
    if (isMember)
        price -= 2;
    return price;
}

/* The most that can be gained by buying on one day and selling on a later one, or 0. */
int bestProfit(const int prices[], int days)
{
    int cheapest = prices[0], best = 0;
    for (int day = 1; day < days; day++) {
        if (prices[day] - cheapest > best)
            best = prices[day] - cheapest;
        if (prices[day] < cheapest)
            cheapest = prices[day];
    }
    return best;
}

/* How many whole years it takes savings to reach the goal, at 10% a year rounded down. The savings are at least 10. */
int yearsToReach(int savings, int goal)
{
    int years = 0;
    while (savings < goal) {
        savings += savings / 10;
        years++;
    }
    return years;
}
