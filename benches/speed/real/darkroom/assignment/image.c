/* Darkroom: what the course provides. Do not change this file. */
#include "image.h"

void blankImage(Image *image, int width, int height)
{
    *image = (Image){ .width = width, .height = height };
}

static int within(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

int clampGrey(int value)
{
    return within(value, 0, WHITE);
}

int pixelNear(const Image *image, int row, int col)
{
    return image->pixels[within(row, 0, image->height - 1)][within(col, 0, image->width - 1)];
}
