/* What every painter is given. It may write to the grid, the click targets and the scratch text,
 * and only read the rest. */
#pragma once

#include "ui/state/click_target.h"
#include "ui/state/pane.h"

struct surface {
    struct grid *grid;
    click_targets *targets;
    struct buffer text;

    const struct pane *pane;
    bool has_focus;
    bool has_prompt; /* a prompt has the keys that the pane would get */

    /* Short ways to parts of the pane. */
    const struct document *document;
    const struct trace *trace;
    const struct theme *theme;
    const struct layout *layout;
    const struct filtered_trace *filtered;
    struct viewport viewport;
    int first_row, end_row; /* those on screen */
};

struct surface surface_begin(struct grid *grid, click_targets *targets, const struct pane *pane);
void surface_end(struct surface *surface);

/* Formats into the surface's scratch text, valid until the next call. */
const char *surface_text(struct surface *surface, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Where the bar of a row on screen lies. */
struct box surface_bar(const struct surface *surface, int row);

/* A line of the screen, less a margin on each side. */
static inline struct box surface_line(const struct surface *surface, int y)
{
    return (struct box){1, y, surface->grid->width - 2, 1};
}

/* The part of a line that lies left of the time line. */
static inline struct box surface_label_line(const struct surface *surface, int y)
{
    return (struct box){1, y, surface->layout->lanes.x - 2, 1};
}

static inline const struct row *surface_row(const struct surface *surface, int row)
{
    return &surface->pane->rows.list.at[row];
}

/* Writes a line at the middle of the grid. */
void surface_write_centred(struct surface *surface, int y, const char *text, struct pen pen);

/* Wraps a text so that it ends on line `y`. A long one covers the lines above. */
void surface_message(struct surface *surface, int y, const char *text, struct pen pen);

/* A line across the screen, with a title unless that is empty. */
void surface_rule(struct surface *surface, int y, const char *title);

/* Lets a click in the box pick an item of the open panel. */
void surface_add_target(struct surface *surface, struct box box, int item);

/* The same for the tab that opens a panel. */
void surface_add_tab(struct surface *surface, struct box box, size_t panel);

/* Marks the lines as those of the current item, and returns the pen to write on them. */
struct pen surface_highlight(struct surface *surface, int y, int lines);

/* Ink that reads well over whatever the cell shows. */
struct pen surface_pen_over(const struct surface *surface, int x, int y);

/* Shows two swatches in one cell, or the lower one alone where the terminal cannot. */
void surface_put_halves(struct surface *surface, int x, int y, struct swatch upper,
                        struct swatch lower);

/* Fills a column from below, to a fraction of its height. Anything above zero shows. */
void surface_gauge(struct surface *surface, struct box column, double fraction, struct pen pen);
