#include "ui/paint/painters.h"

#include "base/search.h"

/* One search for each marked cell, however many events it holds. */
static void mark_events(struct surface *surface, const struct container *container, struct box box)
{
    struct span window =
        selection_clip(surface->filtered->selection, viewport_span(surface->viewport));
    size_t next = container_first_event(container, window.from);
    while (next < container_event_count(container) &&
           container_event(container, next).at <= window.to) {
        int column = viewport_column(surface->viewport, container_event(container, next).at);
        if (column < 0 || column >= box.width)
            return;
        grid_put(surface->grid, box.x + column, box.y, surface->theme->glyphs->event,
                 surface_pen_over(surface, box.x + column, box.y));
        next = container_first_event(container, viewport_cell(surface->viewport, column).to);
    }
}

/* A call that the trace ends in: a deadlock, a crash or a cut-off file. */
static void mark_unfinished_call(struct surface *surface, uint32_t container, struct box box)
{
    struct level_set levels = filtered_trace_lane_levels(surface->filtered, container);
    for (size_t i = 0; i < levels.count && !surface->trace->partial; i++) {
        const struct level *level = trace_level(surface->trace, levels.at[i]);
        if (!level_is_unfinished(level))
            continue;
        size_t last = level_count(level) - 1;
        int column = viewport_column(surface->viewport, level_span(level, last).to);
        if (column >= 0 && column < box.width &&
            trace_value(surface->trace, level_value(level, last))->role == VALUE_CALL &&
            selection_has_state(surface->filtered->selection, level, last))
            grid_fill(surface->grid, (struct box){box.x + column, box.y, 1, box.height},
                      surface->theme->glyphs->stuck, surface->theme->badge);
    }
}

void paint_events(struct surface *surface, int row)
{
    const struct row *shown = surface_row(surface, row);
    if (shown->kind == ROW_LANE)
        mark_events(surface, trace_container(surface->trace, shown->container),
                    surface_bar(surface, row));
    for (uint32_t position = shown->lanes.first;
         shown->kind != ROW_LEVEL && shown->kind != ROW_VARIABLE && position < shown->lanes.last;
         position++)
        mark_unfinished_call(surface, trace_container_at(surface->trace, position),
                             surface_bar(surface, row));
}
