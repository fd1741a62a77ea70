/* What the files of the matrix panel share. */
#pragma once

#include "analysis/matrix.h"
#include "ui/panels/panel.h"
#include "ui/state/pair.h"

/* The senders' names lie left of the map, the scale right of it, and two lines of titles above. */
enum { LABELS_WIDTH = 11, SCALE_WIDTH = 16, TITLE_LINES = 2 };

/* A cell has room for the brackets of the cursor, and needs no more than it takes to hold a figure.
 */
enum { NARROWEST_CELL = 2, WIDEST_CELL = 10, TALLEST_CELL = 3 };

struct matrix_state {
    int measures_passed; /* since the first one */
    enum measure measure;
    int sender, receiver; /* the current cell */
    bool has_chosen_pair; /* until then the hottest is current */

    bool compares;       /* two runs. A single one stands as B */
    unsigned generation; /* of the window or the comparison that the matrices count */
    struct matrix matrices[RUNS];
    const struct matrix *matrix; /* whose lanes are the axes: the one that has more */
    struct heat_map maps[RUNS];
    int size;         /* of each */
    int largest_size; /* that they were allowed */
    double most;      /* that any cell shows, up or down */

    struct box first_cell; /* the top left one */
};

/* What a cell shows: an amount, or how that has changed. NAN if it is unknown. */
double matrix_panel_amount(const struct matrix_state *state, int cell);

static inline struct index_range matrix_panel_lanes(const struct matrix_state *state, int bin)
{
    return heat_map_lanes(&state->maps[RUN_B], state->matrix, bin);
}

static inline const struct container *matrix_panel_lane(const struct matrix_state *state,
                                                        size_t place)
{
    return trace_container(state->matrix->trace, state->matrix->lanes.at[place]);
}

/* In matrix_paint.c. */
void matrix_panel_paint(struct surface *surface, const void *own);
