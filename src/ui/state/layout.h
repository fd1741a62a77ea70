/* Where the parts of a pane go, counted from its own top left corner. */
#pragma once

#include "base/numeric.h"
#include "ui/screen/grid.h"

/* The smallest pane has room for its six fixed lines and three lanes. */
enum { SMALLEST_WIDTH = 40, SMALLEST_PANE_HEIGHT = 9 };

/* The app keeps the last line of the screen for the hints, a note or a prompt. */
enum { FOOTER_LINES = 1 };

/* The chart of all ranks takes the lines that the lanes leave, if there are so many. */
enum { SHORTEST_CHART = 5 };

struct layout {
    int width, height;                               /* never below the smallest */
    int header, tabs, axis, legend, finding, detail; /* lines; tabs and finding may be -1 */
    int finding_lines;
    struct box lanes;     /* the bars: labels lie to their left, the scroll bar to their right */
    struct box details;   /* it has no lines unless Enter opened it, or there is room to spare */
    int pitch, thickness; /* lines from one row to the next, and of its bar */
    int capacity;         /* rows that fit */
};

/* Those that a pane may do without. */
struct layout_parts {
    bool tabs, details;
    int finding_lines;
};

/* Shares out the lines. */
struct layout layout_make(int width, int height, struct layout_parts parts);

/* Sizes the rows and their labels. */
void layout_fit_rows(struct layout *layout, int row_count, int label_width);

/* Gives the lines that the rows leave blank to the details, if those fit. */
void layout_fill_with_details(struct layout *layout, int row_count);

/* Where the line of tabs shows which part of the run is on screen.  */
struct box layout_slider(const struct layout *layout);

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

/* The first line to show of a list, which has scrolled from `top` only as far as is needed to show
 * the current line. */
static inline int list_scrolled(int top, int current, int count, int height)
{
    return CLAMP(CLAMP(top, current - height + 1, current), 0, count - height);
}
