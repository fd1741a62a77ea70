#include "ui/paint/painters.h"

#include <math.h>

/* The columns of the whole run that the window covers. */
static void window_columns(const struct frame *frame, int *first, int *last)
{
    struct viewport whole = viewport_fit(frame->scene->extent, frame->viewport.width);
    struct span window = viewport_span(frame->viewport);
    *first = viewport_column(whole, window.from);
    *last = viewport_column(whole, window.to - 1);
}

void paint_overview(struct frame *frame)
{
    const struct theme *theme = frame->theme;
    struct box strip = {frame->layout->lanes.x, frame->layout->overview, frame->viewport.width, 1};
    const double *profile = scene_profile(frame->scene, strip.width);
    double highest = 0;
    for (int column = 0; column < strip.width; column++)
        highest = fmax(highest, profile[column]);
    double ceiling = fmin(1, 2 * highest); /* a run with little MPI time still shows its shape */
    struct box label = frame_label_line(frame, strip.y);
    grid_write(frame->grid, &label, frame->scene->has_calls ? "in MPI" : "run", theme->quiet);

    int first;
    int last;
    window_columns(frame, &first, &last);
    for (int column = 0; column < strip.width; column++) {
        struct pen pen = column >= first && column <= last ? theme->chart : theme->faint;
        grid_put(frame->grid, strip.x + column, strip.y, theme->glyphs->gap, pen);
        /* The top eighth stays free, to set the strip apart from the header. */
        frame_gauge(frame, (struct box){strip.x + column, strip.y, 1, 1},
                    ceiling > 0 ? profile[column] / ceiling * 7 / 8 : 0, pen);
    }
    if (view_is_zoomed(frame->view)) {
        grid_put(frame->grid, strip.x + first - 1, strip.y, '[', theme->accent);
        grid_put(frame->grid, strip.x + last + 1, strip.y, ']', theme->accent);
    }
}
