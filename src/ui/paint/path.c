/* The critical path: its bars stay, the others shrink to lines, and hops join the bars. */
#include "ui/paint/painters.h"

/* A cell keeps its bar if it lies mostly on the path. */
static const double least_share = 0.5;

static double share_on_path(const struct surface *surface, const struct path_overlay *overlay,
                            const struct row *row, struct span cell)
{
    time_ns time = 0;
    cell = span_clip(cell, overlay->path->span);
    for (uint32_t position = row->lanes.first; position < row->lanes.last; position++)
        time += interval_set_time(
            &overlay->path->on_path[trace_container_at(surface->trace, position)], cell);
    return time > 0 ? (double)time / (double)span_length(cell) : 0;
}

bool paint_off_path(struct surface *surface, const struct path_overlay *overlay, int row,
                    struct box column, struct lane_cell cell)
{
    const struct theme *theme = surface->theme;
    double share =
        share_on_path(surface, overlay, surface_row(surface, row),
                      viewport_cell(surface->viewport, column.x - surface->layout->lanes.x));
    if (share >= least_share)
        return false;
    struct pen pen = theme->faint;
    if (cell.value != NO_ID && surface->document->swatches[cell.value].pen.paper != DEFAULT_COLOR)
        pen.ink = surface->document->swatches[cell.value].pen.paper;
    if (share > 0 && overlay->is_dense)
        surface_gauge(surface, column, share / least_share, pen);
    else if (cell.value != NO_ID)
        grid_put(surface->grid, column.x, column.y + (column.height - 1) / 2,
                 theme->glyphs->lines[WEST | EAST], pen);
    return true;
}

/* The line of a container's bar, which lies off the lanes if it is scrolled away; -1 if it is
 * filtered out. */
static int line_of(const struct surface *surface, uint32_t container)
{
    uint32_t row = surface->pane->rows.row_of[container];
    struct box lanes = surface->layout->lanes;
    if (row == NO_ID)
        return -1;
    if ((int)row < surface->first_row || (int)row >= surface->end_row)
        return (int)row < surface->first_row ? lanes.y - 1 : lanes.y + lanes.height;
    return surface_bar(surface, (int)row).y + (surface->layout->thickness - 1) / 2;
}

static void paint_hop(struct surface *surface, const struct leg *leg)
{
    const struct glyphs *glyphs = surface->theme->glyphs;
    struct box lanes = surface->layout->lanes;
    int from = line_of(surface, leg[-1].container);
    int to = line_of(surface, leg->container);
    int x = lanes.x + viewport_column(surface->viewport, leg->at);
    for (int y = MIN(from, to); from >= 0 && to >= 0 && from != to && y <= MAX(from, to); y++) {
        uint32_t head = to > from ? glyphs->down : glyphs->up;
        struct pen pen = box_holds(lanes, x, y) ? surface_pen_over(surface, x, y) : PLAIN_PEN;
        if (box_holds(lanes, x, y))
            grid_put(surface->grid, x, y,
                     y == to     ? head
                     : y == from ? glyphs->sent
                                 : glyphs->lines[NORTH | SOUTH],
                     pen.paper == DEFAULT_COLOR ? surface->theme->accent : pen);
    }
}

void paint_path_hops(struct surface *surface, const struct path_overlay *overlay)
{
    struct index_range legs = critical_path_legs(overlay->path, viewport_span(surface->viewport));
    for (size_t i = MAX(legs.first, (size_t)1); !overlay->is_dense && i < legs.last; i++)
        paint_hop(surface, &overlay->path->legs.at[i]);
}

void paint_path_shares(struct surface *surface, struct box line, const rank_times *lanes,
                       struct span span)
{
    grid_write(surface->grid, &line, "Critical path", surface->theme->accent);
    ARRAY_EACH (lane, *lanes) {
        size_t rest = lanes->count - (size_t)(lane - lanes->at);
        surface_text(surface, "  %s %s", trace_container(surface->trace, lane->container)->label,
                     decimal_format_percent((double)lane->time / (double)span_length(span)).text);
        if (grid_text_width(surface->grid, buffer_text(&surface->text)) +
                (rest > 1 ? (int)strlen("  +100 more") : 0) >
            line.width) {
            grid_write(surface->grid, &line, surface_text(surface, "  +%zu more", rest),
                       surface->theme->quiet);
            return;
        }
        grid_write(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
    }
}

void paint_path_legend(struct surface *surface, const struct path_overlay *overlay)
{
    struct box line = surface_line(surface, surface->layout->legend);

    if (overlay->is_dense &&
        grid_write_right(surface->grid, &line, "hops hidden", surface->theme->quiet))
        line.width -= 2;
    paint_path_shares(surface, line, &overlay->lanes, overlay->window);
}
