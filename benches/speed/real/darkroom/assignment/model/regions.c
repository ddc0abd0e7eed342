#include "image.h"

void histogram(const Image *image, int bins, int counts[])
{
    for (int i = 0; i < bins; i++)
        counts[i] = 0;
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++)
            counts[image->pixels[r][c] * bins / (WHITE + 1)]++;
}

static int spread(Image *image, int row, int col, int old, int grey)
{
    if (row < 0 || row >= image->height || col < 0 || col >= image->width || image->pixels[row][col] != old)
        return 0;
    image->pixels[row][col] = grey;
    return 1 + spread(image, row - 1, col, old, grey) + spread(image, row + 1, col, old, grey)
        + spread(image, row, col - 1, old, grey) + spread(image, row, col + 1, old, grey);
}

int bucketFill(Image *image, int row, int col, int grey)
{
    int old = pixelNear(image, row, col);
    return old == grey ? 0 : spread(image, row, col, old, grey);
}

int countBlobs(const Image *image, int threshold)
{
    Image mask = *image;
    for (int r = 0; r < mask.height; r++)
        for (int c = 0; c < mask.width; c++)
            mask.pixels[r][c] = mask.pixels[r][c] >= threshold;
    int blobs = 0;
    for (int r = 0; r < mask.height; r++)
        for (int c = 0; c < mask.width; c++)
            blobs += spread(&mask, r, c, 1, 0) > 0;
    return blobs;
}

Box boundingBox(const Image *image, int threshold)
{
    int top = MAX_SIDE, left = MAX_SIDE, bottom = -1, right = -1;
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++)
            if (image->pixels[r][c] >= threshold) {
                top = r < top ? r : top;
                left = c < left ? c : left;
                right = c > right ? c : right;
                bottom = r;
            }
    return bottom < 0 ? (Box){ 0 } : (Box){ top, left, bottom - top + 1, right - left + 1 };
}
