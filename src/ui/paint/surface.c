#include "ui/paint/surface.h"

#include <math.h>

struct surface surface_begin(struct grid *grid, struct view *view)
{
    struct focus focus = focus_find(view);
    const struct analysis_cache *analyses = &view->analyses;
    const struct critical_path *path =
        view->shows_path && analyses->diagnosis ? &analyses->diagnosis->path : NULL;
    struct index_range legs = path
                                  ? critical_path_legs(path, viewport_span(view->position.viewport))
                                  : (struct index_range){0};
    return (struct surface){
        .grid = grid,
        .view = view,
        .trace = view->trace,
        .theme = &view->theme,
        .layout = &view->layout,
        .filtered = view->filtered,
        .viewport = view->position.viewport,
        .focus = focus,
        .wait = analyses->waits
                    ? waits_in_call(analyses->waits, focus.state, view->position.cursor.at)
                    : NULL,
        .path = path,
        .path_is_dense = legs.last - legs.first > (size_t)view->position.viewport.width / 2,
        .ticked = NEW(bool, trace_value_count(view->trace)),
        .first_row = view->position.top,
        .end_row = view_end_row(view),
    };
}

void surface_end(struct surface *surface)
{
    focus_free(&surface->focus);
    ARRAY_FREE(surface->bars);
    free(surface->ticked);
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

/* A gutter lies above the bar, so that the density drawn in it stands on its own lane. */
struct box surface_bar(const struct surface *surface, int row)
{
    const struct layout *layout = surface->layout;
    int gutter = (layout->pitch - layout->thickness + 1) / 2;
    return (struct box){layout->lanes.x,
                        layout->lanes.y + (row - surface->first_row) * layout->pitch + gutter,
                        layout->lanes.width, layout->thickness};
}

int surface_paragraph(struct surface *surface, struct box area, const char *text, struct pen pen)
{
    int lines = 0;
    for (; *text; lines++) {
        struct slice part = grid_text_line(surface->grid, text, area.width);
        char *line = memory_checked(strndup(part.at, part.length));
        if (lines < area.height)
            grid_write(surface->grid, &(struct box){area.x, area.y + lines, area.width, 1}, line,
                       pen);
        free(line);
        text += part.length + (text[part.length] == ' ');
    }
    return lines;
}

void surface_message(struct surface *surface, int y, const char *text, struct pen pen)
{
    struct box area = surface_line(surface, y);
    area.height = 0;
    area.height = surface_paragraph(surface, area, text, pen);
    area.height = MIN(area.height, y / 2);
    area.y -= area.height - 1;
    grid_fill(surface->grid, (struct box){0, area.y, surface->layout->width, area.height}, ' ',
              PLAIN_PEN);
    surface_paragraph(surface, area, text, pen);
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

void surface_add_target(struct surface *surface, struct box box, int item)
{
    ARRAY_PUSH(surface->view->panels.targets, (struct target){box, surface->view->panel, item});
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

void surface_gauge(struct surface *surface, struct box column, double fraction, struct pen pen)
{
    int eighths = fraction > 0 ? (int)fmax(1, round(fmin(fraction, 1) * 8 * column.height)) : 0;
    for (int y = column.y + column.height - 1; eighths > 0; y--, eighths -= 8)
        grid_put(surface->grid, column.x, y, surface->theme->glyphs->eighths[MIN(eighths, 8)], pen);
}
