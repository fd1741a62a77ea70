/* Which stretch of time each column shows. Cell edges are multiples of the cell's length, so that
 * panning never changes what a cell holds. */
#pragma once

#include "base/time.h"

struct viewport {
    int64_t first; /* the leftmost cell's number, counted from time 0 */
    time_ns cell;
    int width;
};

static inline bool viewport_equals(struct viewport a, struct viewport b)
{
    return a.first == b.first && a.cell == b.cell && a.width == b.width;
}

/* The closest view of the span, including the instant at its end. */
struct viewport viewport_fit(struct span span, int width);

/* With another cell length, keeping `anchor` in its column. */
struct viewport viewport_zoom(struct viewport viewport, time_ns cell, time_ns anchor);

/* Moved, or zoomed in, so as not to go beyond the view that fits `limits`. */
struct viewport viewport_confine(struct viewport viewport, struct span limits);

struct span viewport_span(struct viewport viewport);
struct span viewport_cell(struct viewport viewport, int column);
time_ns viewport_middle(struct viewport viewport, int column);

/* -1 for a time left of the view, and the width for one right of it. */
int viewport_column(struct viewport viewport, time_ns at);

/* In columns from the left edge, with a fraction. */
double viewport_position(struct viewport viewport, time_ns at);
