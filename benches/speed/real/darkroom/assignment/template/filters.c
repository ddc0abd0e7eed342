/*
 * Darkroom
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <stdlib.h>
#include "image.h"

void stretchContrast(Image *image)
{
    (void)image;
}

void rotate(const Image *image, int quarters, Image *out)
{
    (void)image;
    (void)quarters;
    (void)out;
}

bool crop(const Image *image, Box box, Image *out)
{
    (void)image;
    (void)box;
    (void)out;
    return 0;
}

void convolve(const Image *image, const int kernel[3][3], int divisor, Image *out)
{
    (void)image;
    (void)kernel;
    (void)divisor;
    (void)out;
}

void medianFilter(const Image *image, Image *out)
{
    (void)image;
    (void)out;
}

/* Try your functions out here. This is not marked. */
int main(void)
{
    return 0;
}
