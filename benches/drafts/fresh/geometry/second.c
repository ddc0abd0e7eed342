#include <math.h>
#include <stdbool.h>

typedef struct { int x, y; } Point;
typedef struct { int x, y, width, height; } Box;

int quadrant(Point p)
{
    for (int turns = 1; turns <= 4; turns++, p = (Point){p.y, -p.x})
        if (p.x > 0 && p.y > 0) return turns;
    return 0;
}

bool contains(Box box, Point p)
{
    if (p.x < box.x || p.y < box.y) return false;
    return !(p.x - box.width > box.x || p.y - box.height > box.y);
}

double pathLength(const Point points[], int count)
{
    double length = 0;
    while (--count > 0) length += pow(pow(points[count].x - points[count - 1].x, 2) + pow(points[count].y - points[count - 1].y, 2), 0.5);
    return length;
}

int solveQuadratic(int a, int b, int c, double *smaller, double *larger)
{
    double d = (double)b * b - 4.0 * a * c;
    if (d >= 0) {
        *larger = (sqrt(d) - b) / a / 2;
        *smaller = -(double)b / a - *larger;
    }
    return (d >= 0) + (d > 0);
}
