/* Where the parts of a pane go, counted from its own top left corner. */
#pragma once

#include "ui/screen/grid.h"

/* The smallest pane has room for its five fixed lines, the traffic strip and three lanes. */
enum { SMALLEST_WIDTH = 40, SMALLEST_PANE_HEIGHT = 9 };

/* The app keeps the last line of the screen for the hints, a note or a prompt. */
enum { FOOTER_LINES = 1 };

struct layout {
    int width, height;                                   /* never below the smallest */
    int header, overview, axis, traffic, legend, detail; /* lines; traffic may be -1 */
    struct box lanes;     /* the bars: labels lie to their left, the scroll bar to their right */
    struct box details;   /* the box that Enter opens; it has no lines when closed */
    int pitch, thickness; /* lines from one row to the next, and of its bar */
    int capacity;         /* rows that fit */
};

/* Shares out the lines. */
struct layout layout_make(int width, int height, bool has_traffic, bool has_details);

/* Sizes the rows and their labels. */
void layout_fit_rows(struct layout *layout, int row_count, int label_width);

/* The details need a line for their title, and at least one below it. */
static inline bool layout_shows_details(const struct layout *layout)
{
    return layout->details.height >= 2;
}

/* All of a panel other than the time line, between its tabs and the detail line. */
static inline struct box layout_body(const struct layout *layout)
{
    return (struct box){0, layout->header + 2, layout->width, layout->detail - layout->header - 2};
}

/* The body without three lines for a panel's headings or its foot. PgUp and PgDn move this far. */
static inline struct box layout_list(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){body.x, body.y, body.width, body.height - 3};
}
