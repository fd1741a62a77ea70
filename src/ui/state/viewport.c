#include "ui/state/viewport.h"

#include "base/numeric.h"

struct viewport viewport_fit(struct span span, int width)
{
    time_ns length = span.to - span.from + 1;
    time_ns cell = ceil_divide(length, width);
    if (floor_divide(span.to, cell) - floor_divide(span.from, cell) >= width)
        cell = ceil_divide(length, width - 1); /* the edges fell badly */
    return (struct viewport){floor_divide(span.from, cell), cell, width};
}

struct viewport viewport_zoom(struct viewport viewport, time_ns cell, time_ns anchor)
{
    int column = CLAMP(viewport_column(viewport, anchor), 0, viewport.width - 1);
    cell = MAX(cell, 1);
    return (struct viewport){floor_divide(anchor, cell) - column, cell, viewport.width};
}

struct viewport viewport_confine(struct viewport viewport, struct span limits)
{
    struct viewport whole = viewport_fit(limits, viewport.width);
    if (viewport.cell >= whole.cell)
        return whole;
    int64_t lowest = floor_divide(limits.from, viewport.cell);
    int64_t highest = floor_divide(limits.to, viewport.cell) - viewport.width + 1;
    viewport.first = CLAMP(viewport.first, lowest, highest);
    return viewport;
}

struct span viewport_span(struct viewport viewport)
{
    return (struct span){viewport.first * viewport.cell,
                         (viewport.first + viewport.width) * viewport.cell};
}

struct span viewport_cell(struct viewport viewport, int column)
{
    time_ns from = (viewport.first + column) * viewport.cell;
    return (struct span){from, from + viewport.cell};
}

time_ns viewport_middle(struct viewport viewport, int column)
{
    return viewport_cell(viewport, column).from + viewport.cell / 2;
}

int viewport_column(struct viewport viewport, time_ns at)
{
    int64_t column = floor_divide(at, viewport.cell) - viewport.first;
    return (int)CLAMP(column, -1, viewport.width);
}

double viewport_position(struct viewport viewport, time_ns at)
{
    return (double)(at - viewport.first * viewport.cell) / (double)viewport.cell;
}
