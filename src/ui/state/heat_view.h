/* The heat map that a pane shows in place of its lanes, kept from one frame to the next. */
#pragma once

#include "analysis/heat/activity.h"
#include "analysis/heat/picture.h"
#include "ui/screen/grid.h"
#include "ui/state/viewport.h"

struct pane;

/* Zeroed, it holds nothing. */
struct heat_view {
    struct heat *heat;
    enum { DREW_NOTHING, DREW_STATES, DREW_MAP } drawn; /* in the last frame */
    struct heat_picture picture;
    struct viewport viewport; /* of the picture */
    int pixels, per_line;     /* from top to bottom, and in one line of the screen */
    int room;                 /* the pixels that there could be */
    struct activity activity;
    struct viewport charted; /* by that */
};

/* What the pane's lanes show now: SHOW_STATES or a measure. */
enum show heat_view_measure(const struct pane *pane);

/* Brings the pane's heat map up to date. NULL if it shows states. Until a new measure is ready, the
 * pane goes on showing what it did. */
const struct heat_view *heat_view_need(struct pane *pane);

/* The chart of all ranks. Under a map, it has that one's columns. */
const struct activity *heat_view_need_activity(struct pane *pane, bool is_under_map);

/* What the column of that time measures. */
static inline struct span heat_view_span_at(const struct heat_view *view, time_ns at)
{
    return view->picture
        .columns[CLAMP(viewport_column(view->viewport, at), 0, view->picture.width - 1)]
        .span;
}

static inline int heat_view_lines(const struct heat_view *view)
{
    return (view->pixels + view->per_line - 1) / view->per_line;
}

/* `scores` is as for heat_sort. */
void heat_view_sort(struct heat_view *view, const double *scores);

/* Call before the filter or the trace changes. */
void heat_view_clear(struct heat_view *view);

static inline int heat_view_row_at(const struct heat_view *view, int pixel)
{
    return pixel * view->picture.height / view->pixels;
}

static inline int heat_view_first_pixel(const struct heat_view *view, int row)
{
    return (row * view->pixels + view->picture.height - 1) / view->picture.height;
}

/* The place among the heat's lanes that stands for a container: its own, its rank's, or the first.
 */
size_t heat_view_place_of(const struct heat_view *view, uint32_t container);

static inline int heat_view_row_of(const struct heat_view *view, uint32_t container)
{
    return (int)(heat_view_place_of(view, container) / view->picture.per_row);
}
