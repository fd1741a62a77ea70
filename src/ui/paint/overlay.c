#include "ui/paint/painters.h"

/* A name is cut only if this much of it can stay. */
enum { SHORTEST_CUT_NAME = 10 };

static bool is_bare(const struct surface *surface, const struct bar *bar, int x)
{
    uint32_t glyph = grid_at(surface->grid, x, bar->line.y)->glyph;
    return glyph == surface->document->swatches[bar->value].fill ||
           glyph == surface->theme->glyphs->hatch;
}

/* The first stretch of the bar that nothing is drawn on and is wide enough, else the widest. */
static struct box find_room(const struct surface *surface, const struct bar *bar, int wanted)
{
    struct box best = {bar->line.x, bar->line.y, 0, 1};
    struct box room = best;
    for (int x = bar->line.x; x < bar->line.x + bar->line.width; x++) {
        if (is_bare(surface, bar, x))
            room.width++;
        else if (best.width >= wanted)
            break;
        else
            room = (struct box){x + 1, room.y, 0, 1};
        if (room.width > best.width)
            best = room;
    }
    return best;
}

/* The name may take no more than half of a stretch of hatching, unless the bar has other lines. */
static bool hides_wait(const struct surface *surface, struct box room, int width)
{
    uint32_t hatch = surface->theme->glyphs->hatch;
    int covered = 0;
    int all = 0;
    for (int x = room.x; x < room.x + room.width; x++) {
        all += grid_at(surface->grid, x, room.y)->glyph == hatch;
        covered += grid_at(surface->grid, x, room.y)->glyph == hatch && x < room.x + width;
    }
    return surface->layout->thickness == 1 && 2 * covered > all;
}

/* Computing is what is left when nothing else goes on, and the legend names it. Returns whether the
 * name was written. */
static bool name_bar(struct surface *surface, const struct bar *bar)
{
    const char *name = trace_value(surface->trace, bar->value)->short_name;
    struct swatch swatch = surface->document->swatches[bar->value];
    int width = grid_text_width_up_to(surface->grid, name, surface->grid->width);
    int margins = swatch.fill == ' ' ? 0 : 2; /* letters would run into the name */
    struct box room = find_room(surface, bar, width + margins);

    if (room.width < MIN(width, SHORTEST_CUT_NAME) + margins ||
        hides_wait(surface, room, width + 2) ||
        trace_value(surface->trace, bar->value)->role == VALUE_COMPUTING)
        return false;

    swatch.pen.paper = SAME_COLOR;
    if (room.width > width + 1 || margins > 0)
        grid_write(surface->grid, &room, " ", swatch.pen);
    grid_write_short(surface->grid, &room, name, swatch.pen);
    grid_write(surface->grid, &room, " ", swatch.pen);
    return true;
}

/* A loop's function would have its name on every bar, so it has it once in each line. */
static void name_bars(struct surface *surface, const bar_list *bars)
{
    uint32_t *named_on = memory_no_ids(trace_value_count(surface->trace));
    ARRAY_EACH (bar, *bars)
        if (named_on[bar->value] != (uint32_t)bar->line.y && name_bar(surface, bar) &&
            trace_value(surface->trace, bar->value)->role != VALUE_CALL)
            named_on[bar->value] = (uint32_t)bar->line.y;
    memory_free(named_on);
}

static void paint_range_edge(struct surface *surface, time_ns at, int bottom)
{
    struct box lanes = surface->layout->lanes;
    int column = viewport_column(surface->viewport, at);
    for (int y = lanes.y; column >= 0 && column < lanes.width && y < bottom; y++)
        grid_put(surface->grid, lanes.x + column, y, surface->theme->glyphs->edge,
                 surface_pen_over(surface, lanes.x + column, y));
}

void paint_range(struct surface *surface, int bottom)
{
    struct span range;
    if (pane_range(surface->pane, &range)) {
        paint_range_edge(surface, range.from, bottom);
        paint_range_edge(surface, range.to, bottom);
    }
}

/* Lanes that touch would fuse into one plaid, so each gets a dark lower edge. */
static void separate_lanes(struct surface *surface)
{
    const struct theme *theme = surface->theme;
    for (int row = surface->first_row; row < surface->end_row; row++) {
        struct box bar = surface_bar(surface, row);
        for (struct cell *cell = grid_at(surface->grid, bar.x, bar.y);
             cell < grid_at(surface->grid, bar.x, bar.y) + bar.width; cell++)
            if (cell->glyph == ' ' && cell->pen.paper != DEFAULT_COLOR &&
                !(cell->pen.style & UNDERLINE))
                *cell =
                    (struct cell){theme->glyphs->eighths[1], {theme->boundary, cell->pen.paper, 0}};
    }
}

static void underline_state(struct surface *surface, const struct time_line_frame *frame,
                            struct box bar)
{
    struct span span = trace_state(surface->trace, frame->focus.state).span;
    for (int column = 0; column < bar.width; column++) {
        time_ns middle = viewport_middle(surface->viewport, column);
        if (middle >= span.from && middle < span.to)
            grid_at(surface->grid, bar.x + column, bar.y + bar.height - 1)->pen.style |= UNDERLINE;
    }
}

static void mark_cursor(struct surface *surface, int x, int y, bool is_middle)
{
    struct cell *cell = grid_at(surface->grid, x, y);
    const struct glyphs *glyphs = surface->theme->glyphs;
    bool is_gauge = cell->glyph >= glyphs->eighths[1] && cell->glyph <= glyphs->eighths[8];
    if (cell->glyph == 0)
        cell--;
    else if (is_gauge && !surface->grid->ascii)
        cell->glyph = ' ';
    if (cell->glyph == ' ' && is_middle) /* a blank would look like a state */
        cell->glyph = glyphs->cross;
    cell->pen = surface->theme->cursor;
}

static void paint_cursor(struct surface *surface, const struct time_line_frame *frame)
{
    struct box bar = surface_bar(surface, pane_row_index(surface->pane));
    int column = viewport_column(surface->viewport, surface->pane->position.cursor.at);
    int x = bar.x + CLAMP(column, 0, bar.width - 1);
    if (state_exists(frame->focus.state))
        underline_state(surface, frame, bar);
    for (int y = bar.y; y < bar.y + bar.height; y++)
        mark_cursor(surface, x, y, y == bar.y + (bar.height - 1) / 2);
}

void paint_overlay(struct surface *surface, const struct time_line_frame *frame,
                   const bar_list *bars)
{
    paint_range(surface, surface_bar(surface, surface->end_row - 1).y + surface->layout->thickness);
    name_bars(surface, bars);
    if (surface->layout->pitch == 1 && !surface->grid->ascii)
        separate_lanes(surface);
    paint_cursor(surface, frame);
}
