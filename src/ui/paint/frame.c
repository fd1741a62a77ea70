#include "ui/paint/frame.h"

#include <math.h>

struct frame frame_begin(struct grid *grid, struct view *view)
{
    return (struct frame){
        .grid = grid,
        .view = view,
        .trace = view->trace,
        .theme = &view->theme,
        .layout = &view->layout,
        .scene = view->scene,
        .viewport = view->position.viewport,
        .focus = focus_find(view),
        .ticked = NEW(bool, view->trace->values.count),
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
