/* Where the parts of the screen go. */
#pragma once

#include "ui/screen/grid.h"

enum { SMALLEST_WIDTH = 40, SMALLEST_HEIGHT = 10 };

struct layout {
    int width, height;                                          /* never below the smallest */
    int header, overview, axis, traffic, legend, detail, hints; /* lines; traffic may be -1 */
    struct box
        lanes; /* the time line proper: labels lie to its left, the scroll bar to its right */
    struct box details;   /* no lines when closed */
    int pitch, thickness; /* lines from one row to the next, and of its bar */
    int capacity;         /* rows that fit */
};

/* Shares out the lines. */
struct layout layout_make(int width, int height, bool traffic, bool details);

/* Sizes the rows and their labels. */
void layout_fit_rows(struct layout *layout, int row_count, int label_width);

/* All of a panel other than the time line, between its tabs and the detail line. */
static inline struct box layout_body(const struct layout *layout)
{
    return (struct box){0, layout->header + 2, layout->width, layout->detail - layout->header - 2};
}

/* The list of problems. Below it is room to spell out one entry. */
static inline struct box layout_problems(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){body.x, body.y, body.width, body.height - 3};
}
