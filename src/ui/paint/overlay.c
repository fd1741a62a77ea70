#include "ui/paint/painters.h"

#include "ui/paint/strokes.h"

/* A name is cut only if this much of it can stay. */
enum { SHORTEST_CUT_NAME = 10 };

/* A name may cover an arrow's line if the bar is this many times as long as the name. */
enum { NAMES_IN_LONG_BAR = 3 };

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

/* Whether the bar's first columns hold nothing but an arrow's line that runs along them. */
static bool is_one_line(const struct surface *surface, const struct bar *bar, int columns)
{
    for (int x = bar->line.x + 1; x < bar->line.x + columns; x++) {
        uint32_t glyph = grid_at(surface->grid, x, bar->line.y)->glyph;
        if (!strokes_is_braille(glyph) && glyph != surface->theme->glyphs->lines[WEST | EAST])
            return false;
    }
    return true;
}

static void name_bar(struct surface *surface, const struct bar *bar)
{
    const char *name = trace_value(surface->trace, bar->value)->short_name;
    struct swatch swatch = surface->document->swatches[bar->value];
    int width = grid_text_width_up_to(surface->grid, name, surface->grid->width);
    int margins = swatch.fill == ' ' ? 0 : 2; /* letters would run into the name */
    struct box room = find_room(surface, bar, width + margins);
    if (room.width < width + margins && bar->line.width >= NAMES_IN_LONG_BAR * (width + 2) &&
        is_one_line(surface, bar, width + 3))
        room = (struct box){bar->line.x + 1, room.y, width + 2, 1};
    if (room.width < MIN(width, SHORTEST_CUT_NAME) + margins)
        return;
    struct pen pen = grid_at(surface->grid, room.x + MIN(room.width - 1, width / 2), room.y)->pen;
    if (pen.paper != swatch.pen.paper)
        swatch.pen.ink = color_ink_on(pen.paper);
    swatch.pen.paper = SAME_COLOR;
    if (room.width > width + 1 || margins > 0)
        grid_write(surface->grid, &room, " ", swatch.pen);
    grid_write_short(surface->grid, &room, name, swatch.pen);
    grid_write(surface->grid, &room, " ", swatch.pen);
}

static void paint_range_edge(struct surface *surface, time_ns at)
{
    struct box lanes = surface->layout->lanes;
    int column = viewport_column(surface->viewport, at);
    int bottom = surface_bar(surface, surface->end_row - 1).y + surface->layout->thickness;
    for (int y = lanes.y; column >= 0 && column < lanes.width && y < bottom; y++)
        grid_put(surface->grid, lanes.x + column, y, surface->theme->glyphs->edge,
                 surface_pen_over(surface, lanes.x + column, y));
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

static void mark_cursor(struct surface *surface, int x, int y)
{
    struct cell *cell = grid_at(surface->grid, x, y);
    const struct glyphs *glyphs = surface->theme->glyphs;
    bool is_gauge = cell->glyph >= glyphs->eighths[1] && cell->glyph <= glyphs->eighths[8];
    if (cell->glyph == 0)
        cell--;
    else if (is_gauge && !surface->grid->ascii)
        cell->glyph = ' ';
    if (cell->glyph == ' ' && surface->theme->colors == 8) /* no colour is left to stand out by */
        cell->glyph = glyphs->thumb;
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
        mark_cursor(surface, x, y);
    mark_cursor(surface, x, surface->layout->axis);
}

void paint_overlay(struct surface *surface, const struct time_line_frame *frame,
                   const bar_list *bars)
{
    struct span range;
    if (pane_range(surface->pane, &range)) {
        paint_range_edge(surface, range.from);
        paint_range_edge(surface, range.to);
    }
    ARRAY_EACH (bar, *bars)
        name_bar(surface, bar);
    paint_cursor(surface, frame);
}
