#include "ui/paint/painters.h"

#include "base/search.h"

/* One search for each marked cell, however many events it holds. */
static void mark_events(struct frame *frame, const struct container *container, struct box box)
{
    struct span window = selection_clip(frame->scene->selection, viewport_span(frame->viewport));
    size_t next = container_first_event(container, window.from);
    while (next < container_event_count(container) &&
           container_event(container, next).at <= window.to) {
        int column = viewport_column(frame->viewport, container_event(container, next).at);
        if (column < 0 || column >= box.width)
            return;
        grid_put(frame->grid, box.x + column, box.y, frame->theme->glyphs->event,
                 frame_pen_over(frame, box.x + column, box.y));
        next = container_first_event(container, viewport_cell(frame->viewport, column).to);
    }
}

/* A call that the trace ends in: a deadlock, a crash or a cut-off file. */
static void mark_unfinished_call(struct frame *frame, uint32_t container, struct box box)
{
    struct level_set levels = scene_lane_levels(frame->scene, container);
    for (size_t i = 0; i < levels.count; i++) {
        const struct level *level = trace_level(frame->trace, levels.at[i]);
        size_t last = level_count(level) - 1;
        int column = viewport_column(frame->viewport, level_span(level, last).to);
        if (level_is_unfinished(level) && column >= 0 && column < box.width &&
            trace_value(frame->trace, level_value(level, last))->role == VALUE_CALL &&
            selection_has_state(frame->scene->selection, level, last))
            grid_fill(frame->grid, (struct box){box.x + column, box.y, 1, box.height},
                      frame->theme->glyphs->stuck, frame->theme->badge);
    }
}

void paint_events(struct frame *frame, int row)
{
    const struct row *shown = frame_row(frame, row);
    if (shown->kind == ROW_LANE)
        mark_events(frame, trace_container(frame->trace, shown->container), frame_bar(frame, row));
    for (uint32_t position = shown->lanes.first;
         shown->kind != ROW_LEVEL && shown->kind != ROW_VARIABLE && position < shown->lanes.last;
         position++)
        mark_unfinished_call(frame, trace_container_at(frame->trace, position),
                             frame_bar(frame, row));
}
