#include "harness.h"

static void exercise(void)
{
    TIMES(10000) {
        say(winner(between(0, 2), between(0, 2)));
        int least = between(1, 6);
        say(scoreDice(some_numbers(5, least, between(least, 6))));
        char *board = some_text(SIDE * SIDE, SIDE * SIDE, "..XXOO");
        say(dropPiece((void *)board, between(-2, SIDE + 1), "XO"[between(0, 1)]));
        say_text(board);
        int *place = among_junk();
        walk(some_text(0, 10, "NESWNESWnex D"), place, place + 1);
        say_numbers(place, 2);
        if (round < 12)
            printPyramid(round + 1);
    }
}
