#include "ui/paint/painters.h"

/* The strip leaves its top eighth free, to stand apart from the lane above. A lane's own marks stay
 * in the lower half of its gutter, so that they seem to stand on that lane. */
static const double strip_height = 7.0 / 8;
static const double gutter_height = 4.0 / 8;

/* Only into blank cells, so that the selected arrows stay whole. */
static void paint_strip(struct surface *surface, int y, const uint64_t *counts, double scale,
                        struct pen pen)
{
    for (int column = 0; column < surface->viewport.width; column++) {
        int x = surface->layout->lanes.x + column;
        if (grid_at(surface->grid, x, y)->glyph == ' ')
            surface_gauge(surface, (struct box){x, y, 1, 1}, (double)counts[column] * scale, pen);
    }
}

void paint_traffic(struct surface *surface, const struct time_line_frame *frame)
{
    const struct layout *layout = surface->layout;
    const struct traffic *traffic = &frame->traffic;
    if (layout->traffic < 0)
        return;
    struct box label = surface_label_line(surface, layout->traffic);
    grid_write(surface->grid, &label, "traffic", surface->theme->quiet);
    paint_strip(surface, layout->traffic, traffic->total,
                strip_height / (double)traffic->most_in_total, surface->theme->chart);
    if (frame->arrows.hidden == 0 || frame->critical.path || layout->pitch == 1)
        return;
    const uint64_t *counts = traffic->by_row;
    for (int row = surface->first_row; row < surface->end_row; row++) {
        paint_strip(surface, surface_bar(surface, row).y - 1, counts,
                    gutter_height / (double)traffic->most_in_a_row, surface->theme->chart);
        counts += surface->viewport.width;
    }
}
