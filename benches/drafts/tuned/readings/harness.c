#include "harness.h"

static void exercise(void)
{
    TIMES(6000) {
        int size = between(1, 12), reach = round % 2 ? 3 : 60, *values = some_numbers(size, -reach, reach), *bands = among_junk();
        say(bestStretch(values, size));
        rotate(values, size, between(0, 30));
        say_numbers(values, size);
        if (round % 3 == 0)
            values[between(0, size - 1)] = -999;
        say_real(meanRainfall(values, size));
        selectionSort(values, size);
        say_numbers(values, size);
        histogram(some_numbers(size, 0, 100), size, bands);
        say_numbers(bands, 10);
    }
}
