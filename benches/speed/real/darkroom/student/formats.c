// Darkroom part 3: reading and writing
#include <stdio.h>
#include <string.h>
#include "image.h"

ReadResult readPgm(FILE *from, Image *out)
{
    char word[20] = "";
    int w = 0;
    int h = 0;
    int maxGrey = 0;

    fscanf(from, "%19s", word);
    if (strcmp(word, "P2") != 0)
        return BAD_MAGIC;

    // anything that is missing stays 0
    fscanf(from, "%d", &w);
    fscanf(from, "%d", &h);
    fscanf(from, "%d", &maxGrey);
    if (w < 1 || h < 1 || maxGrey != 255)
        return BAD_SIZE;
    if (w > MAX_SIDE || h > MAX_SIDE)
        return BAD_SIZE;

    blankImage(out, w, h);
    for (int y = 0; y < h; y++)
    {
        for (int x = 0; x < w; x++)
        {
            int value = 0;
            int status = fscanf(from, "%d", &value);
            if (status == EOF)
                return TOO_SHORT;
            if (status != 1 || value < 0 || value > 255)
                return BAD_PIXEL;
            out->pixels[y][x] = value;
        }
    }
    return READ_OK;
}

void writePgm(const Image *image, FILE *to)
{
    fprintf(to, "P2\n");
    fprintf(to, "%d %d\n", image->width, image->height);
    fprintf(to, "255\n");
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            if (x > 0)
                fprintf(to, " ");
            fprintf(to, "%d", image->pixels[y][x]);
        }
        fprintf(to, "\n");
    }
}

void printBorder(int width)
{
    printf("+");
    for (int i = 0; i < width; i++)
        printf("-");
    printf("+\n");
}

void printPreview(const Image *image)
{
    char shades[8] = {' ', '.', ':', '-', '=', '*', '#', '@'};

    printBorder(image->width);
    for (int y = 0; y < image->height; y++)
    {
        printf("|");
        for (int x = 0; x < image->width; x++)
            printf("%c", shades[image->pixels[y][x] / 32]);
        printf("|\n");
    }
    printBorder(image->width);
}

// my own test: clean up a picture and show it
int main(int argc, char *argv[])
{
    Image picture;
    Image smooth;

    if (argc != 2)
    {
        printf("usage: darkroom FILE\n");
        return 1;
    }
    FILE *file = fopen(argv[1], "r");
    if (file == NULL)
    {
        printf("cannot open %s\n", argv[1]);
        return 1;
    }
    ReadResult result = readPgm(file, &picture);
    fclose(file);
    if (result != READ_OK)
    {
        printf("bad picture (%d)\n", result);
        return 1;
    }
    medianFilter(&picture, &smooth);
    stretchContrast(&smooth);
    printPreview(&smooth);
    printf("%d blobs\n", countBlobs(&smooth, 128));
    return 0;
}
