/*
 * Rainfall
 *
 * Read the number of days, and then each day's rain as a whole number. Print exactly as here, where
 * 3 and 4 0 7 are typed:
 *
 *     Days: 3
 *     Rain: 4 0 7
 *     Total 11 mm
 *     Mean 3.67 mm
 *     Wettest day 3
 *
 * Of equally wet days, name the first. If the number of days is not 1 to 31, print
 * "A month has 1 to 31 days." and stop.
 */
#include <stdio.h>

int main(void)
{
    return 0;
}
