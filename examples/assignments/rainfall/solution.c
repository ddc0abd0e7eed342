/* Reads how many days there are and each day's rain in millimetres, and sums them up. */
#include <stdio.h>

#define MAX_DAYS 31

int main(void)
{
    int rain[MAX_DAYS];
    int days;
    printf("Days: ");
    scanf("%d", &days);
    if (days < 1 || days > MAX_DAYS) {
        printf("A month has 1 to %d days.\n", MAX_DAYS);
        return 0;
    }

    int total = 0;
    int wettest = 0;
    printf("Rain: ");
    for (int day = 0; day < days; day++) {
        scanf("%d", &rain[day]);
        total += rain[day];
        if (rain[day] > rain[wettest])
            wettest = day;
    }
    printf("Total %d mm\n", total);
    printf("Mean %.2f mm\n", (double)total / days);
    printf("Wettest day %d\n", wettest + 1);
    return 0;
}
