/* What the painters of one frame share. */
#pragma once

#include "ui/state/focus.h"

/* A stretch of one line that shows one value, and may carry its name. */
struct bar {
    struct box line;
    uint32_t value;
};

struct surface {
    struct grid *grid;
    struct view *view;
    const struct trace *trace;
    const struct theme *theme;
    const struct layout *layout;
    struct filtered_trace *filtered;
    struct viewport viewport;
    struct focus focus;
    const struct wait *wait;          /* in the focused state, or NULL */
    const struct critical_path *path; /* NULL unless it is shown */
    int first_row, end_row;           /* those on screen */
    ARRAY(struct bar) bars;
    bool *ticked;       /* by value: some lane shows it as a tick */
    bool path_is_dense; /* its hops would hide the lanes */
    bool shows_waits;
    uint64_t hidden_arrows;
    bool more_hidden; /* than were counted */
    struct buffer text;
};

struct surface surface_begin(struct grid *grid, struct view *view);
void surface_end(struct surface *surface);

/* Formats into the frame's scratch text, valid until the next call. */
const char *surface_text(struct surface *surface, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Where the bar of a row on screen lies. */
struct box surface_bar(const struct surface *surface, int row);

/* A line of the screen, less a margin on each side. */
static inline struct box surface_line(const struct surface *surface, int y)
{
    return (struct box){1, y, surface->layout->width - 2, 1};
}

/* The part of a line that lies left of the time line. */
static inline struct box surface_label_line(const struct surface *surface, int y)
{
    return (struct box){1, y, surface->layout->lanes.x - 2, 1};
}

static inline const struct row *surface_row(const struct surface *surface, int row)
{
    return &surface->view->rows.list.at[row];
}

/* Wraps the text from the top of the area, as far as it fits. Returns the lines that all of it
 * takes. */
int surface_paragraph(struct surface *surface, struct box area, const char *text, struct pen pen);

/* The same for a text that ends on line `y`, and covers those above if it is long. */
void surface_message(struct surface *surface, int y, const char *text, struct pen pen);

/* A line across the screen, with a title unless that is empty. */
void surface_rule(struct surface *surface, int y, const char *title);

/* Lets a click in the box pick an item of the open panel. */
void surface_add_target(struct surface *surface, struct box box, int item);

/* Marks the lines as those of the current item, and returns the pen to write on them. */
struct pen surface_highlight(struct surface *surface, int y, int lines);

/* Ink that reads well over whatever the cell shows. */
struct pen surface_pen_over(const struct surface *surface, int x, int y);

/* Fills a column from below, to a fraction of its height. Anything above zero shows. */
void surface_gauge(struct surface *surface, struct box column, double fraction, struct pen pen);
