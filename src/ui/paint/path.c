/* The critical path over the lanes: its bars stay, the others shrink to lines, and hops join them.
 */
#include "ui/paint/painters.h"

static double share_on_path(const struct frame *frame, const struct row *row, struct span cell)
{
    time_ns time = 0;
    cell = span_clip(cell, frame->path->span);
    for (uint32_t position = row->lanes.first; position < row->lanes.last; position++)
        time += interval_set_time(&frame->path->on_path[trace_container_at(frame->trace, position)],
                                  cell);
    return time > 0 ? (double)time / (double)span_length(cell) : 0;
}

bool paint_off_path(struct frame *frame, int row, struct box column, struct lane_cell cell)
{
    const struct theme *theme = frame->theme;
    double share = share_on_path(frame, frame_row(frame, row),
                                 viewport_cell(frame->viewport, column.x - frame->layout->lanes.x));
    if (share >= 0.5)
        return false;
    struct pen pen = theme->faint;
    if (cell.value != NO_ID && frame->view->swatches[cell.value].pen.paper != DEFAULT_COLOR)
        pen.ink = frame->view->swatches[cell.value].pen.paper;
    if (share > 0 && frame->path_is_dense)
        frame_gauge(frame, column, 2 * share, pen);
    else if (cell.value != NO_ID)
        grid_put(frame->grid, column.x, column.y + (column.height - 1) / 2,
                 theme->glyphs->lines[WEST | EAST], pen);
    return true;
}

/* The line of a container's bar, which lies off the lanes if it is scrolled away; -1 if it is
 * filtered out. */
static int line_of(const struct frame *frame, uint32_t container)
{
    uint32_t row = frame->view->rows.row_of[container];
    struct box lanes = frame->layout->lanes;
    if (row == NO_ID)
        return -1;
    if ((int)row < frame->first_row || (int)row >= frame->end_row)
        return (int)row < frame->first_row ? lanes.y - 1 : lanes.y + lanes.height;
    return frame_bar(frame, (int)row).y + (frame->layout->thickness - 1) / 2;
}

static void paint_hop(struct frame *frame, const struct leg *leg)
{
    const struct glyphs *glyphs = frame->theme->glyphs;
    struct box lanes = frame->layout->lanes;
    int from = line_of(frame, leg[-1].container);
    int to = line_of(frame, leg->container);
    int x = lanes.x + viewport_column(frame->viewport, leg->at);
    for (int y = MIN(from, to); from >= 0 && to >= 0 && from != to && y <= MAX(from, to); y++) {
        uint32_t head = to > from ? glyphs->down : glyphs->up;
        struct pen pen = box_holds(lanes, x, y) ? frame_pen_over(frame, x, y) : PLAIN_PEN;
        if (box_holds(lanes, x, y))
            grid_put(frame->grid, x, y,
                     y == to     ? head
                     : y == from ? glyphs->sent
                                 : glyphs->lines[NORTH | SOUTH],
                     pen.paper == DEFAULT_COLOR ? frame->theme->accent : pen);
    }
}

void paint_path_hops(struct frame *frame)
{
    struct index_range legs = critical_path_legs(frame->path, viewport_span(frame->viewport));
    for (size_t i = MAX(legs.first, (size_t)1); !frame->path_is_dense && i < legs.last; i++)
        paint_hop(frame, &frame->path->legs.at[i]);
}

void paint_path_shares(struct frame *frame, struct box line, const rank_times *lanes,
                       struct span span)
{
    grid_write(frame->grid, &line, "Critical path", frame->theme->accent);
    ARRAY_EACH (lane, *lanes) {
        size_t rest = lanes->count - (size_t)(lane - lanes->at);
        frame_text(frame, "  %s %s", trace_container(frame->trace, lane->container)->label,
                   decimal_format_percent((double)lane->time / (double)span_length(span)).text);
        if (grid_text_width(frame->grid, buffer_text(&frame->text)) +
                (rest > 1 ? (int)strlen("  +100 more") : 0) >
            line.width) {
            grid_write(frame->grid, &line, frame_text(frame, "  +%zu more", rest),
                       frame->theme->quiet);
            return;
        }
        grid_write(frame->grid, &line, buffer_text(&frame->text), PLAIN_PEN);
    }
}

void paint_path_legend(struct frame *frame)
{
    struct box line = frame_line(frame, frame->layout->legend);
    struct span window = span_clip(viewport_span(frame->viewport), frame->path->span);
    rank_times lanes = {0};
    for (uint32_t id = 0; id < frame->path->containers; id++)
        if (interval_set_time(&frame->path->on_path[id], window) > 0)
            ARRAY_PUSH(lanes, (struct rank_time){
                                  id, interval_set_time(&frame->path->on_path[id], window)});
    rank_times_sort(&lanes);
    if (frame->path_is_dense &&
        grid_write_right(frame->grid, &line, "hops hidden", frame->theme->quiet))
        line.width -= 2;
    paint_path_shares(frame, line, &lanes, window);
    ARRAY_FREE(lanes);
}
