/* Prints a hash of everything that a Traffic Jam solution does and that the handout specifies.
   Two solutions with the same hash at every size are taken to be equivalent.

   It shares nothing with the grader: no rules, no generators and no engine. It tries every exit
   with every single car, every pair of cars on a small grid, and then many random games. It sees
   cars only through the solution's own functions, so the encoding does not matter. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define main solution_main
#include SOLUTION
#undef main

enum { R = NUM_ROWS, C = NUM_COLS, MARGIN = 4 * R * C, GAMES = 400000 / (R * C) };

extern char __data_start[], _end[];

struct trial {
    uint64_t hash, random;
    char *fresh_globals;
    int cars, memory[MARGIN + R * C + MARGIN];
};

#define ROAD(t) ((int (*)[C])((t)->memory + MARGIN))

static void mix(struct trial *t, int64_t value) { t->hash = (t->hash ^ (uint64_t)value) * 1099511628211u; }

static int between(struct trial *t, int least, int most)
{
    t->random = t->random * 6364136223846793005u + 1442695040888963407u;
    return least + (int)((t->random >> 33) % (uint64_t)(most - least + 1));
}

static ssize_t printed(void *t, const char *bytes, size_t count)
{
    for (size_t n = 0; n < count; n++) mix(t, bytes[n]);
    return (ssize_t)count;
}

/* Returns how many cells hold a car. */
static int look(struct trial *t)
{
    int covered = 0;
    for (int n = 0; n < R * C; n++) {
        int value = t->memory[MARGIN + n], is_car = value != SPACE && value != WALL && value != EXIT;
        mix(t, is_car ? 1 : value);
        covered += is_car;
    }
    return covered;
}

static void start(struct trial *t, int side, int pos)
{
    memcpy(__data_start, t->fresh_globals, (size_t)(_end - __data_start));
    memset(t->memory, (int[]){0, 0x2A, 0xFF}[between(t, 0, 2)], sizeof t->memory);
    memset(ROAD(t), between(t, 0, 255), sizeof(int[R][C]));
    t->cars = 0;
    InitialiseRoad(ROAD(t), "NSEW"[side], pos);
}

static void add(struct trial *t, int row, int col, int size)
{
    int before = look(t);
    AddCar(ROAD(t), row, col, size);
    t->cars += look(t) > before;
}

static void inspect(struct trial *t)
{
    int before[R][C];
    memcpy(before, ROAD(t), sizeof before);
    PrintRoad(ROAD(t));
    fflush(stdout);
    mix(t, (int64_t)(PercentUsed(ROAD(t)) * 1000 + 0.49));
    mix(t, memcmp(before, ROAD(t), sizeof before) != 0);
}

static void move(struct trial *t, int car)
{
    int junk = between(t, -9, 99), at[4] = {junk, junk, junk, junk};
    FindCar(ROAD(t), (char)('A' + car), &at[0], &at[1], &at[2], &at[3]);
    for (int n = 0; n < 4; n++) mix(t, at[n]);
    mix(t, MoveCar(ROAD(t), at[0], at[1], at[2], at[3]));
    look(t);
}

static void finish(struct trial *t)
{
    inspect(t);
    for (int round = 0; round < 2; round++)
        for (int car = 0; car < t->cars; car++) move(t, t->cars > 2 ? between(t, 0, t->cars - 1) : car);
    inspect(t);
    for (int n = 0; n < MARGIN; n++) mix(t, t->memory[n] ^ t->memory[MARGIN + R * C + n]);
}

#define EACH_EXIT for (int side = 0; side < 4; side++) for (int pos = 1; pos < (side < 2 ? C : R) - 1; pos++)
#define EACH_CAR(row, col, size, beyond) \
    for (int row = 1 - beyond; row < R - 1 + beyond; row++) \
        for (int col = 1 - beyond; col < C - 1 + beyond; col++) \
            for (int size = 2 - R - beyond; size <= C - 2 + beyond; size++) \
                if (abs(size) > 1)

int main(void)
{
    struct trial *t = calloc(1, sizeof *t);
    FILE *real = stdout;
    stdout = fopencookie(t, "w", (cookie_io_functions_t){.write = printed});
    t->fresh_globals = memcpy(malloc((size_t)(_end - __data_start)), __data_start, (size_t)(_end - __data_start));
    alarm(120);

    if (R * C <= 64) EACH_EXIT EACH_CAR(row, col, size, 3) {
        start(t, side, pos);
        add(t, row, col, size);
        finish(t);
    }
    if (R * C <= 30) EACH_EXIT EACH_CAR(row, col, size, 0) EACH_CAR(row2, col2, size2, 0) {
        start(t, side, pos);
        add(t, row, col, size);
        if (!t->cars) continue;
        add(t, row2, col2, size2);
        finish(t);
    }
    for (int game = 0; game < GAMES; game++) {
        int side = between(t, 0, 3), longest = game % 3 ? 2 + game % 2 : R + C, beyond = game % 5 ? 0 : 2;
        start(t, side, between(t, 1, (side < 2 ? C : R) - 2));
        for (int tries = between(t, 0, game % 4 ? 12 : 90); tries > 0 && t->cars < 26; tries--) {
            int row = between(t, -beyond * R / 2, R - 1 + beyond * R / 2), col = between(t, -beyond * C / 2, C - 1 + beyond * C / 2);
            int length = between(t, 2, longest);
            add(t, row, col, between(t, 0, 1) ? length : -length);
        }
        finish(t);
    }
    fprintf(real, "%llx\n", (unsigned long long)t->hash);
    return 0;
}
