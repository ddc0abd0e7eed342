/* Builders of pictures. */

/* Noise between two greys. */
void photo(Image *image, int darkest, int lightest)
{
    int width = roadtest_choose(1, MAX_SIDE);
    blankImage(image, width, roadtest_choose(1, MAX_SIDE));
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++)
            image->pixels[r][c] = roadtest_choose(darkest, lightest);
}

/* Overlapping rectangles in a few greys, on black. */
void drawing(Image *image, int *rows, int *cols, int shapes)
{
    *rows = roadtest_choose(4, MAX_SIDE);
    *cols = roadtest_choose(4, MAX_SIDE);
    blankImage(image, *cols, *rows);
    for (; shapes > 0; shapes--) {
        int top = roadtest_choose(0, image->height - 1);
        int left = roadtest_choose(0, image->width - 1);
        int bottom = top + roadtest_choose(1, 5);
        int right = left + roadtest_choose(1, 5);
        int grey = 85 * roadtest_choose(1, 3);
        for (int r = top; r < bottom && r < image->height; r++)
            for (int c = left; c < right && c < image->width; c++)
                image->pixels[r][c] = grey;
    }
}
