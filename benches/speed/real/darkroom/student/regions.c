// Darkroom part 2: regions
#include <string.h>
#include "image.h"

typedef struct
{
    int y;
    int x;
} Point;

static bool inPicture(const Image *image, int y, int x)
{
    return y >= 0 && x >= 0 && y < image->height && x < image->width;
}

void histogram(const Image *image, int bins, int counts[])
{
    int binSize = 256 / bins;

    memset(counts, 0, bins * sizeof(int));
    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            int bin = image->pixels[y][x] / binSize;
            counts[bin]++;
        }
    }
}

int bucketFill(Image *image, int row, int col, int grey)
{
    Point stack[MAX_SIDE * MAX_SIDE];
    int top = 0;
    int painted = 0;

    if (!inPicture(image, row, col))
        return 0;
    int target = image->pixels[row][col];
    if (target == grey)
        return 0;

    // a pixel is painted when it is pushed, so it is only pushed once
    image->pixels[row][col] = grey;
    stack[top].y = row;
    stack[top].x = col;
    top++;
    while (top > 0)
    {
        top--;
        Point p = stack[top];
        Point next[4] = {{p.y - 1, p.x}, {p.y + 1, p.x}, {p.y, p.x - 1}, {p.y, p.x + 1}};
        painted++;
        for (int i = 0; i < 4; i++)
        {
            if (inPicture(image, next[i].y, next[i].x) && image->pixels[next[i].y][next[i].x] == target)
            {
                image->pixels[next[i].y][next[i].x] = grey;
                stack[top] = next[i];
                top++;
            }
        }
    }
    return painted;
}

static void visit(const Image *image, bool seen[MAX_SIDE][MAX_SIDE], int y, int x, int threshold)
{
    if (!inPicture(image, y, x))
        return;
    if (seen[y][x] || image->pixels[y][x] < threshold)
        return;
    seen[y][x] = true;
    visit(image, seen, y + 1, x, threshold);
    visit(image, seen, y - 1, x, threshold);
    visit(image, seen, y, x + 1, threshold);
    visit(image, seen, y, x - 1, threshold);
}

int countBlobs(const Image *image, int threshold)
{
    bool seen[MAX_SIDE][MAX_SIDE] = {{false}};
    int blobs = 0;

    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            if (!seen[y][x] && image->pixels[y][x] >= threshold)
            {
                blobs++;
                visit(image, seen, y, x, threshold);
            }
        }
    }
    return blobs;
}

Box boundingBox(const Image *image, int threshold)
{
    Box box = {0, 0, 0, 0};
    bool found = false;
    int lastRow = 0;
    int lastCol = 0;

    for (int y = 0; y < image->height; y++)
    {
        for (int x = 0; x < image->width; x++)
        {
            if (image->pixels[y][x] < threshold)
                continue;
            if (!found)
            {
                box.top = y;
                box.left = x;
                found = true;
            }
            if (x < box.left)
                box.left = x;
            if (x > lastCol)
                lastCol = x;
            lastRow = y;
        }
    }
    if (found)
    {
        box.height = lastRow - box.top + 1;
        box.width = lastCol - box.left + 1;
    }
    return box;
}
