#include <stdlib.h>

#include "image.h"

void stretchContrast(Image *image)
{
    int low = WHITE, high = 0;
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++) {
            int grey = image->pixels[r][c];
            low = grey < low ? grey : low;
            high = grey > high ? grey : high;
        }
    int range = high - low;
    if (range == 0)
        return;
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++)
            image->pixels[r][c] = (2 * WHITE * (image->pixels[r][c] - low) + range) / (2 * range);
}

void rotate(const Image *image, int quarters, Image *out)
{
    Image from = *image;
    /* Four turns make a copy. */
    for (int turns = (quarters % 4 + 7) % 4 + 1; turns > 0; turns--) {
        blankImage(out, from.height, from.width);
        for (int r = 0; r < from.height; r++)
            for (int c = 0; c < from.width; c++)
                out->pixels[c][from.height - 1 - r] = from.pixels[r][c];
        from = *out;
    }
}

bool crop(const Image *image, Box box, Image *out)
{
    int top = box.top > 0 ? box.top : 0;
    int left = box.left > 0 ? box.left : 0;
    int bottom = box.top + box.height < image->height ? box.top + box.height : image->height;
    int right = box.left + box.width < image->width ? box.left + box.width : image->width;
    if (top >= bottom || left >= right)
        return false;
    blankImage(out, right - left, bottom - top);
    for (int r = top; r < bottom; r++)
        for (int c = left; c < right; c++)
            out->pixels[r - top][c - left] = image->pixels[r][c];
    return true;
}

void convolve(const Image *image, const int kernel[3][3], int divisor, Image *out)
{
    blankImage(out, image->width, image->height);
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++) {
            int sum = 0;
            for (int k = 0; k < 9; k++)
                sum += kernel[k / 3][k % 3] * pixelNear(image, r + k / 3 - 1, c + k % 3 - 1);
            out->pixels[r][c] = clampGrey(sum / divisor);
        }
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void medianFilter(const Image *image, Image *out)
{
    blankImage(out, image->width, image->height);
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++) {
            int around[9];
            for (int k = 0; k < 9; k++)
                around[k] = pixelNear(image, r + k / 3 - 1, c + k % 3 - 1);
            qsort(around, 9, sizeof *around, ascending);
            out->pixels[r][c] = around[4];
        }
}
