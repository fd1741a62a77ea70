#include "ui/paint/strokes.h"

#include <math.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE = 0x2800 };

struct strokes strokes_new(struct box area)
{
    size_t count = (size_t)area.width * (size_t)area.height;
    return (struct strokes){area.width, area.height, NEW(uint8_t, count), NEW(uint8_t, count)};
}

void strokes_free(struct strokes *strokes)
{
    memory_free(strokes->dots);
    memory_free(strokes->joins);
}

static bool holds(const struct strokes *strokes, int x, int y)
{
    return box_holds((struct box){0, 0, strokes->width, strokes->height}, x, y);
}

static void add_dot(struct strokes *strokes, struct point at)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    int x = (int)floor(at.x * DOTS_ACROSS);
    int y = (int)floor(at.y * DOTS_DOWN);
    if (x >= 0 && y >= 0 && holds(strokes, x / DOTS_ACROSS, y / DOTS_DOWN))
        strokes->dots[y / DOTS_DOWN * strokes->width + x / DOTS_ACROSS] |=
            bits[y % DOTS_DOWN][x % DOTS_ACROSS];
}

/* Slides an end along the line until it is just outside the area, or inside. */
static struct point clipped(const struct strokes *strokes, struct point end, struct point other)
{
    double x = CLAMP(end.x, -1, strokes->width + 1);
    if (end.x == other.x)
        return (struct point){x, end.y};
    return (struct point){x, CLAMP(end.y + (other.y - end.y) * (x - end.x) / (other.x - end.x), -1,
                                   strokes->height + 1)};
}

void strokes_diagonal(struct strokes *strokes, struct point from, struct point to)
{
    struct point a = clipped(strokes, from, to);
    struct point b = clipped(strokes, to, from);
    int steps = (int)ceil(fmax(fabs(b.x - a.x) * DOTS_ACROSS, fabs(b.y - a.y) * DOTS_DOWN));
    for (int i = 1; i < steps; i++)
        add_dot(strokes,
                (struct point){a.x + (b.x - a.x) * i / steps, a.y + (b.y - a.y) * i / steps});
}

static void join(struct strokes *strokes, int x, int y, enum direction direction)
{
    if (holds(strokes, x, y))
        strokes->joins[y * strokes->width + x] |= (uint8_t)direction;
}

static void join_down(struct strokes *strokes, int x, int a, int b)
{
    for (int y = MIN(a, b); y < MAX(a, b); y++) {
        join(strokes, x, y, SOUTH);
        join(strokes, x, y + 1, NORTH);
    }
}

void strokes_elbow(struct strokes *strokes, struct point from, struct point to, int turn)
{
    int start = (int)floor(CLAMP(from.x, -1, strokes->width));
    int end = (int)floor(CLAMP(to.x, -1, strokes->width));
    join_down(strokes, start, (int)floor(from.y), turn);
    for (int x = MIN(start, end); x < MAX(start, end); x++) {
        join(strokes, x, turn, EAST);
        join(strokes, x + 1, turn, WEST);
    }
    join_down(strokes, end, turn, (int)floor(to.y));
}

uint32_t strokes_glyph(const struct strokes *strokes, const struct glyphs *glyphs, int x, int y)
{
    int cell = y * strokes->width + x;
    if (strokes->joins[cell] != 0)
        return glyphs->lines[strokes->joins[cell]];
    return strokes->dots[cell] != 0 ? (uint32_t)BRAILLE + strokes->dots[cell] : 0;
}
