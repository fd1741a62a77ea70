#include "ui/paint/painters.h"

#include "ui/paint/strokes.h"

/* A name is cut only if this much of it can stay. */
enum { SHORTEST_CUT_NAME = 10 };

static bool is_bare(const struct frame *frame, const struct bar *bar, int x)
{
    uint32_t glyph = grid_at(frame->grid, x, bar->line.y)->glyph;
    return glyph == frame->view->swatches[bar->value].fill || glyph == frame->theme->glyphs->hatch;
}

/* The first stretch of the bar that nothing is drawn on and is wide enough, else the widest. */
static struct box find_room(const struct frame *frame, const struct bar *bar, int wanted)
{
    struct box best = {bar->line.x, bar->line.y, 0, 1};
    struct box room = best;
    for (int x = bar->line.x; x < bar->line.x + bar->line.width; x++) {
        if (is_bare(frame, bar, x))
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
static bool is_one_line(const struct frame *frame, const struct bar *bar, int columns)
{
    for (int x = bar->line.x + 1; x < bar->line.x + columns; x++) {
        uint32_t glyph = grid_at(frame->grid, x, bar->line.y)->glyph;
        if (!strokes_is_braille(glyph) && glyph != frame->theme->glyphs->lines[WEST | EAST])
            return false;
    }
    return true;
}

static void name_bar(struct frame *frame, const struct bar *bar)
{
    const char *name = trace_value(frame->trace, bar->value)->short_name;
    struct swatch swatch = frame->view->swatches[bar->value];
    int width = grid_text_width(frame->grid, name);
    int margins = swatch.fill == ' ' ? 0 : 2; /* letters would run into the name */
    struct box room = find_room(frame, bar, width + margins);
    if (room.width < width + margins && bar->line.width >= 3 * (width + 2) &&
        is_one_line(frame, bar, width + 3))
        room = (struct box){bar->line.x + 1, room.y, width + 2, 1}; /* a long line can spare it */
    if (room.width < MIN(width, SHORTEST_CUT_NAME) + margins)
        return;
    struct pen pen = grid_at(frame->grid, room.x + MIN(room.width - 1, width / 2), room.y)->pen;
    if (pen.paper != swatch.pen.paper)
        swatch.pen.ink = color_ink_on(pen.paper);
    swatch.pen.paper = SAME_COLOR;
    if (room.width > width + 1 || margins > 0)
        grid_write(frame->grid, &room, " ", swatch.pen);
    grid_write_short(frame->grid, &room, name, swatch.pen);
    grid_write(frame->grid, &room, " ", swatch.pen);
}

static void paint_range_edge(struct frame *frame, time_ns at)
{
    struct box lanes = frame->layout->lanes;
    int column = viewport_column(frame->viewport, at);
    int bottom = frame_bar(frame, frame->end_row - 1).y + frame->layout->thickness;
    for (int y = lanes.y; column >= 0 && column < lanes.width && y < bottom; y++)
        grid_put(frame->grid, lanes.x + column, y, frame->theme->glyphs->edge,
                 frame_pen_over(frame, lanes.x + column, y));
}

static void underline_state(struct frame *frame, struct box bar)
{
    struct span span = trace_state(frame->trace, frame->focus.state).span;
    for (int column = 0; column < bar.width; column++) {
        time_ns middle = viewport_middle(frame->viewport, column);
        if (middle >= span.from && middle < span.to)
            grid_at(frame->grid, bar.x + column, bar.y + bar.height - 1)->pen.style |= UNDERLINE;
    }
}

static void mark_cursor(struct frame *frame, int x, int y)
{
    struct cell *cell = grid_at(frame->grid, x, y);
    const struct glyphs *glyphs = frame->theme->glyphs;
    bool is_gauge = cell->glyph >= glyphs->eighths[1] && cell->glyph <= glyphs->eighths[8];
    if (cell->glyph == 0)
        cell--;
    else if (is_gauge && !frame->grid->ascii)
        cell->glyph = ' ';
    if (cell->glyph == ' ' && frame->theme->colors == 8) /* no colour is left to stand out by */
        cell->glyph = glyphs->thumb;
    cell->pen = frame->theme->cursor;
}

static void paint_cursor(struct frame *frame)
{
    struct box bar = frame_bar(frame, view_row_index(frame->view));
    int column = viewport_column(frame->viewport, frame->view->position.cursor.at);
    int x = bar.x + CLAMP(column, 0, bar.width - 1);
    if (state_exists(frame->focus.state))
        underline_state(frame, bar);
    for (int y = bar.y; y < bar.y + bar.height; y++)
        mark_cursor(frame, x, y);
    mark_cursor(frame, x, frame->layout->axis);
}

void paint_overlay(struct frame *frame)
{
    struct span range;
    if (view_range(frame->view, &range)) {
        paint_range_edge(frame, range.from);
        paint_range_edge(frame, range.to);
    }
    ARRAY_EACH (bar, frame->bars)
        name_bar(frame, bar);
    paint_cursor(frame);
}
