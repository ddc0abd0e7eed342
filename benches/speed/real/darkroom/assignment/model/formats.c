#include <string.h>

#include "image.h"

ReadResult readPgm(FILE *from, Image *out)
{
    char magic[4];
    int width, height, white;
    if (fscanf(from, "%3s", magic) != 1 || strcmp(magic, "P2") != 0)
        return BAD_MAGIC;
    if (fscanf(from, "%d %d %d", &width, &height, &white) != 3 || white != WHITE || width < 1
        || width > MAX_SIDE || height < 1 || height > MAX_SIDE)
        return BAD_SIZE;
    blankImage(out, width, height);
    for (int i = 0; i < width * height; i++) {
        int grey, got = fscanf(from, "%d", &grey);
        if (got == EOF)
            return TOO_SHORT;
        if (got == 0 || grey != clampGrey(grey))
            return BAD_PIXEL;
        out->pixels[i / width][i % width] = grey;
    }
    return READ_OK;
}

void writePgm(const Image *image, FILE *to)
{
    fprintf(to, "P2\n%d %d\n%d\n", image->width, image->height, WHITE);
    for (int r = 0; r < image->height; r++)
        for (int c = 0; c < image->width; c++)
            fprintf(to, "%d%c", image->pixels[r][c], c + 1 < image->width ? ' ' : '\n');
}

void printPreview(const Image *image)
{
    static const char edge[] = "----------------";
    printf("+%.*s+\n", image->width, edge);
    for (int r = 0; r < image->height; r++) {
        putchar('|');
        for (int c = 0; c < image->width; c++)
            putchar(" .:-=*#@"[image->pixels[r][c] / 32]);
        puts("|");
    }
    printf("+%.*s+\n", image->width, edge);
}
