#include <math.h>
#include <stdbool.h>

typedef struct { int x, y; } Point;
typedef struct { int x, y, width, height; } Box;

int quadrant(Point p) { return p.x * p.y == 0 ? 0 : 1 + 2 * (p.y < 0) + (p.x * p.y < 0); }

bool contains(Box box, Point p) { return (unsigned)(p.x - box.x) <= (unsigned)box.width && (unsigned)(p.y - box.y) <= (unsigned)box.height; }

double pathLength(const Point points[], int count)
{
    return count < 2 ? 0 : hypot(points[0].x - points[1].x, points[0].y - points[1].y) + pathLength(points + 1, count - 1);
}

int solveQuadratic(int a, int b, int c, double *smaller, double *larger)
{
    if (b * b < 4 * a * c) return 0;
    double middle = -b / (2.0 * a), half = sqrt(b * b - 4.0 * a * c) / (2.0 * a);
    *smaller = middle - half;
    *larger = middle + half;
    return 1 + (b * b > 4 * a * c);
}
