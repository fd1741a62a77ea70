#include "ui/paint/painters.h"

#include "base/search.h"

/* One search for each marked cell, however many events it holds. */
static void mark_events(struct frame *frame, const struct container *container, struct box box)
{
    struct span window = selection_clip(frame->scene->selection, viewport_span(frame->viewport));
    size_t next = SEARCH_ARRAY(container->events, window.from);
    while (next < container->events.count && container->events.at[next].at <= window.to) {
        int column = viewport_column(frame->viewport, container->events.at[next].at);
        if (column < 0 || column >= box.width)
            return;
        grid_put(frame->grid, box.x + column, box.y, frame->theme->glyphs->event,
                 frame_pen_over(frame, box.x + column, box.y));
        next = SEARCH_ARRAY(container->events, viewport_cell(frame->viewport, column).to);
    }
}

void paint_events(struct frame *frame, int row)
{
    const struct row *shown = frame_row(frame, row);
    if (shown->kind == ROW_LANE)
        mark_events(frame, &frame->trace->containers.at[shown->container], frame_bar(frame, row));
}
