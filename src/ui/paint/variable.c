#include "ui/paint/painters.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A share of time is drawn against all of it, or a thread that lacks a core for a thousandth of
 * its time would fill its row. */
static double ceiling_of(const struct trace *trace, const struct variable *variable)
{
    const char *type = trace_type(trace, variable->type)->name;
    bool is_share = strcmp(type, ON_CORE_TYPE) == 0 || strcmp(type, WITHOUT_CORE_TYPE) == 0;
    return is_share ? fmax(1, variable->highest) : variable->highest;
}

/* From zero, or from the lowest value if that is negative, to the highest of the whole run. */
void paint_variable(struct surface *surface, int row)
{
    const struct variable *variable =
        trace_variable(surface->trace, surface_row(surface, row)->item);
    struct box box = surface_bar(surface, row);
    double floor = fmin(variable->lowest, 0);
    double range = ceiling_of(surface->trace, variable) - floor;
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
