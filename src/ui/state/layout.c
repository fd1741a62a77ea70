#include "ui/state/layout.h"

#include "base/numeric.h"

enum { FEWEST_LANE_LINES = 3, WIDEST_PITCH = 8, NARROWEST_LABELS = 9 };

struct layout layout_make(int width, int height, bool traffic, bool details)
{
    struct layout layout = {.width = MAX(width, SMALLEST_WIDTH),
                            .height = MAX(height, SMALLEST_HEIGHT),
                            .header = 0,
                            .overview = 1,
                            .axis = 2};
    int bottom = layout.height;
    layout.hints = --bottom;
    layout.detail = --bottom;
    int spare = bottom - 1 - traffic - (layout.axis + 1) - FEWEST_LANE_LINES;
    int details_height = details ? MIN(CLAMP(layout.height / 3, 7, 14), spare) : 0;
    bottom -= details_height;
    layout.details = (struct box){0, bottom, layout.width, details_height};
    layout.legend = --bottom;
    layout.traffic = traffic ? --bottom : -1;
    layout.lanes = (struct box){0, layout.axis + 1, layout.width, bottom - layout.axis - 1};
    return layout;
}

void layout_fit_rows(struct layout *layout, int row_count, int label_width)
{
    layout->lanes.x = CLAMP(label_width, NARROWEST_LABELS, MAX(14, layout->width / 4));
    layout->lanes.width = layout->width - layout->lanes.x - 1;
    for (layout->pitch = WIDEST_PITCH;; layout->pitch--) {
        layout->thickness = layout->pitch >= 5 ? 3 : MAX(layout->pitch / 2, 1);
        int below = (layout->pitch - layout->thickness) / 2; /* the last row can do without */
        layout->capacity = (layout->lanes.height + below) / layout->pitch;
        if (layout->pitch == 1 || layout->capacity >= MAX(row_count, 1))
            break;
    }
    layout->traffic = MIN(layout->traffic, layout->lanes.y + MAX(row_count, 1) * layout->pitch);
}
