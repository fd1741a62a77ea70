#include "ui/paint/frame.h"

#include <math.h>

struct frame frame_begin(struct grid *grid, struct view *view)
{
    struct focus focus = focus_find(view);
    const struct insight *insight = &view->insight;
    const struct critical_path *path =
        view->shows_path && insight->diagnosis ? &insight->diagnosis->path : NULL;
    struct index_range legs = path
                                  ? critical_path_legs(path, viewport_span(view->position.viewport))
                                  : (struct index_range){0};
    return (struct frame){
        .grid = grid,
        .view = view,
        .trace = view->trace,
        .theme = &view->theme,
        .layout = &view->layout,
        .scene = view->scene,
        .viewport = view->position.viewport,
        .focus = focus,
        .wait = insight->waits
                    ? waits_in_call(insight->waits, focus.state, view->position.cursor.at)
                    : NULL,
        .path = path,
        .path_is_dense = legs.last - legs.first > (size_t)view->position.viewport.width / 2,
        .ticked = NEW(bool, trace_value_count(view->trace)),
        .first_row = view->position.top,
        .end_row = view_end_row(view),
    };
}

void frame_end(struct frame *frame)
{
    focus_free(&frame->focus);
    ARRAY_FREE(frame->bars);
    free(frame->ticked);
    buffer_free(&frame->text);
}

const char *frame_text(struct frame *frame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(&frame->text);
    buffer_vprintf(&frame->text, format, arguments);
    va_end(arguments);
    return buffer_text(&frame->text);
}

/* A gutter lies above the bar, so that the density drawn in it stands on its own lane. */
struct box frame_bar(const struct frame *frame, int row)
{
    const struct layout *layout = frame->layout;
    int gutter = (layout->pitch - layout->thickness + 1) / 2;
    return (struct box){layout->lanes.x,
                        layout->lanes.y + (row - frame->first_row) * layout->pitch + gutter,
                        layout->lanes.width, layout->thickness};
}

int frame_paragraph(struct frame *frame, struct box area, const char *text, struct pen pen)
{
    int lines = 0;
    for (; *text; lines++) {
        struct slice part = grid_text_line(frame->grid, text, area.width);
        char *line = memory_checked(strndup(part.at, part.length));
        if (lines < area.height)
            grid_write(frame->grid, &(struct box){area.x, area.y + lines, area.width, 1}, line,
                       pen);
        free(line);
        text += part.length + (text[part.length] == ' ');
    }
    return lines;
}

void frame_message(struct frame *frame, int y, const char *text, struct pen pen)
{
    struct box area = frame_line(frame, y);
    area.height = 0;
    area.height = frame_paragraph(frame, area, text, pen);
    area.height = MIN(area.height, y / 2);
    area.y -= area.height - 1;
    grid_fill(frame->grid, (struct box){0, area.y, frame->layout->width, area.height}, ' ',
              PLAIN_PEN);
    frame_paragraph(frame, area, text, pen);
}

void frame_rule(struct frame *frame, int y, const char *title)
{
    struct box line = frame_line(frame, y);
    grid_fill(frame->grid, (struct box){0, y, frame->layout->width, 1},
              frame->theme->glyphs->lines[WEST | EAST], frame->theme->faint);
    if (title[0] == '\0')
        return;
    grid_write(frame->grid, &line, " ", PLAIN_PEN);
    grid_write_short(frame->grid, &line, title, frame->theme->title);
    grid_write(frame->grid, &line, " ", PLAIN_PEN);
}

void frame_add_target(struct frame *frame, struct box box, int item)
{
    ARRAY_PUSH(frame->view->panels.targets, (struct target){box, frame->view->panel, item});
}

struct pen frame_highlight(struct frame *frame, int y, int lines)
{
    grid_fill(frame->grid, (struct box){0, y, frame->layout->width, lines}, ' ',
              frame->theme->range);
    grid_put(frame->grid, 0, y, '>', frame->theme->range);
    return frame->theme->range;
}

struct pen frame_pen_over(const struct frame *frame, int x, int y)
{
    struct pen under = grid_at(frame->grid, x, y)->pen;
    return (struct pen){color_ink_on(under.paper), under.paper, under.style & UNDERLINE};
}

void frame_gauge(struct frame *frame, struct box column, double fraction, struct pen pen)
{
    int eighths = fraction > 0 ? (int)fmax(1, round(fmin(fraction, 1) * 8 * column.height)) : 0;
    for (int y = column.y + column.height - 1; eighths > 0; y--, eighths -= 8)
        grid_put(frame->grid, column.x, y, frame->theme->glyphs->eighths[MIN(eighths, 8)], pen);
}
