#include "ui/paint/painters.h"

#include <math.h>

/* The columns of the whole run that the window covers. */
static void window_columns(const struct surface *surface, int *first, int *last)
{
    struct viewport whole = viewport_fit(surface->filtered->extent, surface->viewport.width);
    struct span window = viewport_span(surface->viewport);
    *first = viewport_column(whole, window.from);
    *last = viewport_column(whole, window.to - 1);
}

void paint_overview(struct surface *surface, const double *overview)
{
    const struct theme *theme = surface->theme;
    struct box strip = {surface->layout->lanes.x, surface->layout->overview,
                        surface->viewport.width, 1};

    double highest = 0;
    for (int column = 0; column < strip.width; column++)
        highest = fmax(highest, overview[column]);
    double ceiling = fmin(1, 2 * highest); /* a run with little MPI time still shows its shape */
    struct box label = surface_label_line(surface, strip.y);
    grid_write(surface->grid, &label, surface->filtered->has_calls ? "in MPI" : "run",
               theme->quiet);

    int first;
    int last;
    window_columns(surface, &first, &last);
    for (int column = 0; column < strip.width; column++) {
        struct pen pen = column >= first && column <= last ? theme->chart : theme->faint;
        grid_put(surface->grid, strip.x + column, strip.y, theme->glyphs->gap, pen);
        /* The top eighth stays free, to set the strip apart from the header. */
        surface_gauge(surface, (struct box){strip.x + column, strip.y, 1, 1},
                      ceiling > 0 ? overview[column] / ceiling * 7 / 8 : 0, pen);
    }
    if (pane_is_zoomed(surface->pane)) {
        grid_put(surface->grid, strip.x + first - 1, strip.y, '[', theme->accent);
        grid_put(surface->grid, strip.x + last + 1, strip.y, ']', theme->accent);
    }
}
