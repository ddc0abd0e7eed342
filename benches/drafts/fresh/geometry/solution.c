#include <math.h>
#include <stdbool.h>

typedef struct { int x, y; } Point;
typedef struct { int x, y, width, height; } Box;

/* 1 to 4, anticlockwise from the upper right, or 0 for a point on an axis. */
int quadrant(Point p)
{
    if (p.x == 0 || p.y == 0)
        return 0;
    if (p.x > 0)
        return p.y > 0 ? 1 : 4;
    return p.y > 0 ? 2 : 3;
}

/* Whether the point is inside the box or on its edge. */
bool contains(Box box, Point p)
{
    return p.x >= box.x && p.x <= box.x + box.width && p.y >= box.y && p.y <= box.y + box.height;
}

/* The length of the path through the points in their order. */
double pathLength(const Point points[], int count)
{
    double length = 0;
    for (int i = 1; i < count; i++) {
        double dx = points[i].x - points[i - 1].x, dy = points[i].y - points[i - 1].y;
        length += sqrt(dx * dx + dy * dy);
    }
    return length;
}

/* How many real roots ax^2 + bx + c has. Store them, the smaller first. a is positive. */
int solveQuadratic(int a, int b, int c, double *smaller, double *larger)
{
    int discriminant = b * b - 4 * a * c;
    if (discriminant < 0)
        return 0;
    *smaller = (-b - sqrt(discriminant)) / (2 * a);
    *larger = (-b + sqrt(discriminant)) / (2 * a);
    return discriminant == 0 ? 1 : 2;
}
