#include <stdio.h>

#define REPRO_ROWS @ROWS@
#define REPRO_COLS @COLS@
#define REPRO_CELLS (REPRO_ROWS * REPRO_COLS)
#define REPRO_JUNK (@JUNK@) /* what a variable holds before it is set */
#define REPRO_MARGIN 32768 /* cells on each side of the road, to notice writes outside it */
#define REPRO_BESIDE (@FILL@) /* what those cells hold */

/* Draws the array without using your PrintRoad. A value that is not a known one is a ?. */
static void ReproShow(const int *cells)
{
    static const int glyphs[][2] = {
        @GLYPHS@
    };
    for (int i = 0; i < REPRO_CELLS; i++) {
        int glyph = '?';
        for (unsigned g = 0; g < sizeof glyphs / sizeof glyphs[0]; g++)
            if (glyphs[g][0] == cells[i]) glyph = glyphs[g][1];
        printf((i + 1) % REPRO_COLS ? "%c" : "%c\n", glyph);
    }
}

int main(void)
{
    static int memory[REPRO_MARGIN + REPRO_CELLS + REPRO_MARGIN];
    int (*road)[REPRO_COLS] = (int (*)[REPRO_COLS])(memory + REPRO_MARGIN);
    for (int i = -REPRO_MARGIN; i < REPRO_CELLS + REPRO_MARGIN; i++)
        memory[REPRO_MARGIN + i] = i < 0 || i >= REPRO_CELLS ? REPRO_BESIDE : REPRO_JUNK;

    @SET_UP@

    @BREAKPOINT@
    @JUDGED@

    printf("\nThe road array afterwards:\n");
    ReproShow(memory + REPRO_MARGIN);
    for (int i = -REPRO_MARGIN; i < REPRO_CELLS + REPRO_MARGIN; i++)
        if ((i < 0 || i >= REPRO_CELLS) && memory[REPRO_MARGIN + i] != REPRO_BESIDE)
            printf("Written outside the road: element %d, when the road is 0 to %d.\n", i, REPRO_CELLS - 1);
    return 0;
}
