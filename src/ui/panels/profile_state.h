/* What the files of the profile panel share. */
#pragma once

#include "analysis/profile_columns.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"

/* It is also above any column's importance. */
enum { MOST_COLUMNS = 16 };

struct table_plan {
    int name_width, bar_width;
    int widths[MOST_COLUMNS]; /* 0 for a column that is left out */
    int height;               /* the rows that fit */
    bool splits_by_mpi;       /* a bar shows computing and MPI, and not own time */
    double longest_bar;       /* the time that fills one */
};

enum fold { FOLD_UNSET, FOLD_LEAF, FOLD_CLOSED, FOLD_OPEN };

struct profile_state {
    enum profile_axis axis;
    const struct profile_column *sorted_by; /* largest first; NULL for the profile's own order */
    int current, top;

    bool has_rows, has_histogram;
    unsigned window_generation; /* that the rows count */
    struct profile profile;     /* of a call tree, it has only the rows that are not folded away */
    profile_rows tree;          /* all of those */
    ARRAY(uint8_t) folds;       /* by path: an enum fold. They outlast the rows */
    unsigned folds_generation;  /* of the document */
    struct histogram histogram;
    uint32_t histogram_of; /* the id of its row */

    struct table_plan table;
    struct box histogram_area; /* it has no lines if there is no room */
};

static inline uint32_t profile_panel_value(const struct profile_state *state,
                                           const struct profile_row *row)
{
    return profile_row_group(&state->profile, row)->value;
}

static inline const char *profile_panel_name(const struct profile_state *state,
                                             const struct trace *trace,
                                             const struct profile_row *row)
{
    return state->axis == PROFILE_BY_RANK
               ? trace_container(trace, row->id)->label
               : trace_value(trace, profile_panel_value(state, row))->short_name;
}

static inline double profile_panel_bar_length(const struct profile_state *state,
                                              const struct profile_row *row)
{
    return state->axis == PROFILE_BY_PATH ? row->inclusive : row->own;
}

/* In profile_layout.c. The label replaces the text. */
void profile_panel_prepare(struct pane *pane);
const char *profile_panel_label(struct buffer *text, const struct profile_state *state,
                                const struct trace *trace, const struct profile_row *row);

/* The histogram's columns. Its area also holds a title, a scale and a line of figures. */
struct box profile_panel_chart(struct box area);

/* In profile_tree.c. The first takes the rows of a new profile, and at first opens the hot path. */
void profile_tree_take(struct profile_state *state, unsigned document_generation);

/* Opens the current row with 1 and closes it with -1, and goes to its first callee or its caller if
 * it is so already. 0 turns it round. */
void profile_tree_fold(struct profile_state *state, int direction);

/* In profile_paint.c. */
void profile_panel_paint(struct surface *surface, const void *own);
