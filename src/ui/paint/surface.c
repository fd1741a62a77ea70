#include "ui/paint/surface.h"

#include <math.h>

struct surface surface_begin(struct grid *grid, click_targets *targets, const struct pane *pane)
{
    return (struct surface){
        .grid = grid,
        .targets = targets,
        .pane = pane,
        .document = pane->document,
        .trace = pane->trace,
        .theme = pane->theme,
        .layout = &pane->layout,
        .filtered = &pane->filtered,
        .viewport = pane->position.viewport,
        .first_row = pane->position.top,
        .end_row = pane_end_row(pane),
    };
}

void surface_end(struct surface *surface)
{
    buffer_free(&surface->text);
}

const char *surface_text(struct surface *surface, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(&surface->text);
    buffer_vprintf(&surface->text, format, arguments);
    va_end(arguments);
    return buffer_text(&surface->text);
}

struct box surface_bar(const struct surface *surface, int row)
{
    const struct layout *layout = surface->layout;
    int gutter = (layout->pitch - layout->thickness + 1) / 2;
    return (struct box){layout->lanes.x,
                        layout->lanes.y + (row - surface->first_row) * layout->pitch + gutter,
                        layout->lanes.width, layout->thickness};
}

void surface_write_centred(struct surface *surface, int y, const char *text, struct pen pen)
{
    struct grid *grid = surface->grid;
    int x = MAX(0, (grid->width - grid_text_width(grid, text)) / 2);
    grid_write_short(grid, &(struct box){x, y, grid->width - x, 1}, text, pen);
}

void surface_message(struct surface *surface, int y, const char *text, struct pen pen)
{
    struct grid *grid = surface->grid;
    struct box area = surface_line(surface, y);
    int lines = grid_text_height(grid, text, area.width);
    area.height = MIN(lines, y / 2);
    area.y -= area.height - 1;
    grid_fill(grid, (struct box){0, area.y, grid->width, area.height}, ' ', PLAIN_PEN);
    grid_write_paragraph(grid, area, text, pen);
}

void surface_rule(struct surface *surface, int y, const char *title)
{
    struct box line = surface_line(surface, y);
    grid_fill(surface->grid, (struct box){0, y, surface->layout->width, 1},
              surface->theme->glyphs->lines[WEST | EAST], surface->theme->faint);
    if (title[0] == '\0')
        return;
    grid_write(surface->grid, &line, " ", PLAIN_PEN);
    grid_write_short(surface->grid, &line, title, surface->theme->title);
    grid_write(surface->grid, &line, " ", PLAIN_PEN);
}

static struct box on_screen(const struct surface *surface, struct box box)
{
    box.x += surface->pane->box.x;
    box.y += surface->pane->box.y;
    return box;
}

void surface_add_target(struct surface *surface, struct box box, int item)
{
    ARRAY_PUSH(*surface->targets, (struct click_target){.kind = CLICK_ITEM,
                                                        .box = on_screen(surface, box),
                                                        .panel = surface->pane->panel,
                                                        .item = item});
}

void surface_add_tab(struct surface *surface, struct box box, size_t panel)
{
    ARRAY_PUSH(
        *surface->targets,
        (struct click_target){.kind = CLICK_TAB, .box = on_screen(surface, box), .panel = panel});
}

struct pen surface_highlight(struct surface *surface, int y, int lines)
{
    grid_fill(surface->grid, (struct box){0, y, surface->layout->width, lines}, ' ',
              surface->theme->range);
    grid_put(surface->grid, 0, y, '>', surface->theme->range);
    return surface->theme->range;
}

struct pen surface_pen_over(const struct surface *surface, int x, int y)
{
    struct pen under = grid_at(surface->grid, x, y)->pen;
    return (struct pen){color_ink_on(under.paper), under.paper, under.style & UNDERLINE};
}

void surface_put_halves(struct surface *surface, int x, int y, struct swatch upper,
                        struct swatch lower)
{
    color above = upper.pen.paper;
    color below = lower.pen.paper;
    if (above == below || upper.fill != ' ' || lower.fill != ' ' ||
        !theme_has_half_blocks(surface->theme))
        grid_put(surface->grid, x, y, lower.fill, lower.pen);
    else if (above == DEFAULT_COLOR)
        grid_put(surface->grid, x, y, U'▄', (struct pen){below, above, 0});
    else
        grid_put(surface->grid, x, y, U'▀', (struct pen){above, below, 0});
}

void surface_gauge(struct surface *surface, struct box column, double fraction, struct pen pen)
{
    int eighths = fraction > 0 ? (int)fmax(1, round(fmin(fraction, 1) * 8 * column.height)) : 0;
    for (int y = column.y + column.height - 1; eighths > 0; y--, eighths -= 8)
        grid_put(surface->grid, column.x, y, surface->theme->glyphs->eighths[MIN(eighths, 8)], pen);
}
