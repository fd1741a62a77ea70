#include "ui/state/layout.h"

#include "base/numeric.h"

/* The details take a third of the screen: enough for a state and its message, but never the last
 * lines of the lanes. */
enum { FEWEST_DETAIL_LINES = 7, MOST_DETAIL_LINES = 14, FEWEST_LANE_LINES = 3 };

/* Labels always have room for "rank-15". They may take a quarter of the width, and on a narrow
 * screen as much as "rank-1023" needs below a host. */
enum { NARROWEST_LABELS = 9, LABELS_ALWAYS_ALLOWED = 14 };

/* With few rows, bars grow to this thickness and the rest of the pitch is left for arrows. */
enum { WIDEST_PITCH = 8, THICKEST_BAR = 3, PITCH_OF_THICKEST_BAR = 5 };

struct layout layout_make(int width, int height, struct layout_parts parts)
{
    struct layout layout = {.width = MAX(width, SMALLEST_WIDTH),
                            .height = MAX(height, SMALLEST_PANE_HEIGHT),
                            .header = 0,
                            .tabs = parts.tabs ? 1 : -1,
                            .axis = parts.tabs ? 2 : 1};
    int bottom = layout.height;

    layout.detail = --bottom;
    int spare = bottom - 1 - parts.finding_lines - (layout.axis + 1) - FEWEST_LANE_LINES;
    int third = (layout.height + FOOTER_LINES) / 3;
    int details_height =
        parts.details ? MIN(CLAMP(third, FEWEST_DETAIL_LINES, MOST_DETAIL_LINES), spare) : 0;
    bottom -= details_height;
    layout.details = (struct box){0, bottom, layout.width, details_height};
    layout.finding_lines = parts.finding_lines;
    bottom -= parts.finding_lines;
    layout.finding = parts.finding_lines > 0 ? bottom : -1;
    layout.legend = --bottom;
    layout.lanes = (struct box){0, layout.axis + 1, layout.width, bottom - layout.axis - 1};
    return layout;
}

void layout_fit_rows(struct layout *layout, int row_count, int label_width)
{
    layout->lanes.x =
        CLAMP(label_width, NARROWEST_LABELS, MAX(LABELS_ALWAYS_ALLOWED, layout->width / 4));
    layout->lanes.width = layout->width - layout->lanes.x - 1;
    for (layout->pitch = WIDEST_PITCH;; layout->pitch--) {
        layout->thickness =
            layout->pitch >= PITCH_OF_THICKEST_BAR ? THICKEST_BAR : MAX(layout->pitch / 2, 1);
        int below = (layout->pitch - layout->thickness) / 2; /* the last row can do without */
        layout->capacity = (layout->lanes.height + below) / layout->pitch;
        if (layout->pitch == 1 || layout->capacity >= MAX(row_count, 1))
            break;
    }
}

void layout_fill_with_details(struct layout *layout, int row_count)
{
    int spare = MIN(layout->lanes.height - MAX(row_count, 1) * layout->pitch, MOST_DETAIL_LINES);
    if (layout->details.height > 0 || spare < FEWEST_DETAIL_LINES)
        return;
    layout->lanes.height -= spare;
    layout->capacity = layout->lanes.height / layout->pitch;
    layout->legend -= spare;
    layout->finding -= layout->finding >= 0 ? spare : 0;
    layout->details = (struct box){0, layout->detail - spare, layout->width, spare};
}

struct box layout_slider(const struct layout *layout)
{
    enum { ROOM_FOR_TABS = 68, WIDEST_SLIDER = 40, NARROWEST_SLIDER = 10 };
    int width = CLAMP(layout->width - 1 - ROOM_FOR_TABS, NARROWEST_SLIDER, WIDEST_SLIDER);
    return (struct box){layout->width - 1 - width, layout->tabs, width, 1};
}
