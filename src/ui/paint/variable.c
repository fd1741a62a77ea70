#include "ui/paint/painters.h"

#include <float.h>
#include <math.h>

/* From zero, or from the lowest value if that is negative, to the highest of the whole run. */
void paint_variable(struct surface *surface, int row)
{
    const struct variable *variable =
        trace_variable(surface->trace, surface_row(surface, row)->item);
    struct box box = surface_bar(surface, row);
    double floor = fmin(variable->lowest, 0);
    double range = variable->highest - floor;
    double full = 1 - 1.0 / (8 * box.height); /* leaves a seam under the row above */
    for (int column = 0; column < box.width; column++) {
        struct span cell =
            selection_clip(surface->filtered->selection, viewport_cell(surface->viewport, column));
        double mean;
        if (!trace_variable_mean(surface->trace, variable, cell, &mean))
            continue;
        grid_put(surface->grid, box.x + column, box.y + box.height - 1, surface->theme->glyphs->gap,
                 surface->theme->faint);
        surface_gauge(surface, (struct box){box.x + column, box.y, 1, box.height},
                      mean == 0 && floor == 0 ? 0 : fmax((mean - floor) / range * full, DBL_MIN),
                      surface->theme->chart);
    }
}
