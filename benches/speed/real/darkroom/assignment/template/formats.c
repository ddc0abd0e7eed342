/*
 * Darkroom
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include <string.h>
#include "image.h"

ReadResult readPgm(FILE *from, Image *out)
{
    (void)from;
    (void)out;
    return 0;
}

void writePgm(const Image *image, FILE *to)
{
    (void)image;
    (void)to;
}

void printPreview(const Image *image)
{
    (void)image;
}
