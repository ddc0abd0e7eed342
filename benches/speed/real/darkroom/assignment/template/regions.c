/*
 * Darkroom
 *
 * Name:
 * Student ID:
 */
#define _CRT_SECURE_NO_WARNINGS
#include "image.h"

void histogram(const Image *image, int bins, int counts[])
{
    (void)image;
    (void)bins;
    (void)counts;
}

int bucketFill(Image *image, int row, int col, int grey)
{
    (void)image;
    (void)row;
    (void)col;
    (void)grey;
    return 0;
}

int countBlobs(const Image *image, int threshold)
{
    (void)image;
    (void)threshold;
    return 0;
}

Box boundingBox(const Image *image, int threshold)
{
    (void)image;
    (void)threshold;
    Box result = {0};
    return result;
}
