// Darkroom part 1: filters
#include <stdio.h>
#include "image.h"

int darkestPixel(const Image *image)
{
    int min = image->pixels[0][0];
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            if (image->pixels[y][x] < min)
                min = image->pixels[y][x];
        }
    }
    return min;
}

int lightestPixel(const Image *image)
{
    int max = image->pixels[0][0];
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            if (image->pixels[y][x] > max)
                max = image->pixels[y][x];
        }
    }
    return max;
}

void stretchContrast(Image *image)
{
    int min = darkestPixel(image);
    int max = lightestPixel(image);

    if (min == max)
        return;
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            double scaled = (image->pixels[y][x] - min) * 255.0 / (max - min);
            image->pixels[y][x] = (int)(scaled + 0.5);
        }
    }
}

void rotate(const Image *image, int quarters, Image *out)
{
    int w = image->width;
    int h = image->height;

    quarters = quarters % 4;
    if (quarters < 0)
        quarters += 4;

    // on its side the width and height swap
    if (quarters == 1 || quarters == 3)
        blankImage(out, h, w);
    else
        blankImage(out, w, h);

    for (int y = 0; y < h; y++)
    {
        for (int x = 0; x < w; x++)
        {
            int value = image->pixels[y][x];
            if (quarters == 1)
                out->pixels[x][h - 1 - y] = value;
            else if (quarters == 2)
                out->pixels[h - 1 - y][w - 1 - x] = value;
            else if (quarters == 3)
                out->pixels[w - 1 - x][y] = value;
            else
                out->pixels[y][x] = value;
        }
    }
}

bool crop(const Image *image, Box box, Image *out)
{
    // trim each side of the box that sticks out
    if (box.top < 0)
    {
        box.height += box.top;
        box.top = 0;
    }
    if (box.left < 0)
    {
        box.width += box.left;
        box.left = 0;
    }
    if (box.top + box.height > image->height)
        box.height = image->height - box.top;
    if (box.left + box.width > image->width)
        box.width = image->width - box.left;
    if (box.width <= 0 || box.height <= 0)
        return false;

    blankImage(out, box.width, box.height);
    for (int y = 0; y < box.height; y++)
    {
        for (int x = 0; x < box.width; x++)
            out->pixels[y][x] = image->pixels[box.top + y][box.left + x];
    }
    return true;
}

void convolve(const Image *image, const int kernel[3][3], int divisor, Image *out)
{
    blankImage(out, image->width, image->height);
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            int total = 0;
            for (int dy = -1; dy <= 1; dy++)
            {
                for (int dx = -1; dx <= 1; dx++)
                    total += pixelNear(image, y + dy, x + dx) * kernel[dy + 1][dx + 1];
            }
            out->pixels[y][x] = clampGrey(total / divisor);
        }
    }
}

void bubbleSort(int values[], int n)
{
    bool swapped = true;
    while (swapped)
    {
        swapped = false;
        for (int i = 0; i < n - 1; i++)
        {
            if (values[i] > values[i + 1])
            {
                int temp = values[i];
                values[i] = values[i + 1];
                values[i + 1] = temp;
                swapped = true;
            }
        }
    }
}

void medianFilter(const Image *image, Image *out)
{
    int window[9];

    blankImage(out, image->width, image->height);
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            int n = 0;
            for (int i = y - 1; i <= y + 1; i++)
            {
                for (int j = x - 1; j <= x + 1; j++)
                    window[n++] = pixelNear(image, i, j);
            }
            bubbleSort(window, 9);
            out->pixels[y][x] = window[4];
        }
    }
}
