#include "ui/paint/painters.h"

#include <float.h>
#include <math.h>

/* From zero, or from the lowest value if that is negative, to the highest of the whole run. */
void paint_variable(struct frame *frame, int row)
{
    const struct variable *variable = trace_variable(frame->trace, frame_row(frame, row)->item);
    struct box box = frame_bar(frame, row);
    double floor = fmin(variable->lowest, 0);
    double range = variable->highest - floor;
    double full = 1 - 1.0 / (8 * box.height); /* leaves a seam under the row above */
    for (int column = 0; column < box.width; column++) {
        struct span cell =
            selection_clip(frame->scene->selection, viewport_cell(frame->viewport, column));
        double mean;
        if (!trace_variable_mean(frame->trace, variable, cell, &mean))
            continue;
        grid_put(frame->grid, box.x + column, box.y + box.height - 1, frame->theme->glyphs->gap,
                 frame->theme->faint);
        frame_gauge(frame, (struct box){box.x + column, box.y, 1, box.height},
                    mean == 0 && floor == 0 ? 0 : fmax((mean - floor) / range * full, DBL_MIN),
                    frame->theme->chart);
    }
}
