/* Darkroom: a small editor for grey pictures. Do not change this file. */
#ifndef IMAGE_H
#define IMAGE_H

#include <stdbool.h>
#include <stdio.h>

#define MAX_SIDE 16
#define WHITE 255

/* Only the first `height` rows and `width` columns of the pixels are in use. */
typedef struct {
    int width, height;
    int pixels[MAX_SIDE][MAX_SIDE];
} Image;

typedef struct {
    int top, left, height, width;
} Box;

typedef enum { READ_OK, BAD_MAGIC, BAD_SIZE, BAD_PIXEL, TOO_SHORT } ReadResult;

/* ---- image.c, which the course provides ---- */

/* Gives a picture its size, and makes the whole array black. */
void blankImage(Image *image, int width, int height);
/* The nearest value from 0 to WHITE. */
int clampGrey(int value);
/* The pixel at a place, or the nearest one if that is outside the picture. */
int pixelNear(const Image *image, int row, int col);

/* ---- filters.c. A function that writes to `out` starts it with blankImage. ---- */

/* Stretches the greys so that the darkest is 0 and the lightest WHITE, rounding half up.
   A picture of one grey stays as it is. */
void stretchContrast(Image *image);
/* Turns the picture clockwise by so many quarters. A negative number turns it the other way. */
void rotate(const Image *image, int quarters, Image *out);
/* Copies the part of the box that is inside the picture. Returns false if there is none. */
bool crop(const Image *image, Box box, Image *out);
/* Each pixel becomes the sum of its 3 by 3 neighbourhood (by pixelNear) times the kernel,
   divided by the divisor as C does it, and clamped. */
void convolve(const Image *image, const int kernel[3][3], int divisor, Image *out);
/* Each pixel becomes the median of its 3 by 3 neighbourhood (by pixelNear). */
void medianFilter(const Image *image, Image *out);

/* ---- regions.c. Pixels touch along their sides, and not at their corners. ---- */

/* Counts the pixels in each of `bins` equal ranges of grey. `bins` divides 256. */
void histogram(const Image *image, int bins, int counts[]);
/* Paints the region of one grey that holds this pixel. Returns how many pixels changed. */
int bucketFill(Image *image, int row, int col, int grey);
/* The number of regions of pixels that are at least as light as the threshold. */
int countBlobs(const Image *image, int threshold);
/* The smallest box round the pixels that are at least that light, or all zeros with none. */
Box boundingBox(const Image *image, int threshold);

/* ---- formats.c ---- */

/* Reads "P2", the width, the height, 255 and the pixels, with any blanks between them.
   A header that is cut short or has other numbers is BAD_SIZE. The first fault decides. */
ReadResult readPgm(FILE *from, Image *out);
/* Writes "P2", the size and 255 on three lines, and then a line for each row. */
void writePgm(const Image *image, FILE *to);
/* Prints the picture in a frame of + - and |. Each 32 greys have a character of " .:-=*#@". */
void printPreview(const Image *image);

#endif
