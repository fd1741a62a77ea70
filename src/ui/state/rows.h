/* The container tree as a list of rows, given what the user has folded and expanded. */
#pragma once

#include "analysis/heat/heat.h"
#include "ui/state/filtered_trace.h"

#define ROOT_LABEL "(root)" /* its name in a trace is "0" */

enum row_kind {
    ROW_LANE,    /* one container: its innermost states, events and messages */
    ROW_HEADING, /* a container with nothing of its own */
    ROW_FOLDED,  /* a container with all its descendants; but a folded rank stays a lane */
    ROW_BIN,     /* neighbouring lanes merged, so that all fit the window */
    ROW_LEVEL,   /* one depth of one state type */
    ROW_VARIABLE,
};

struct row {
    enum row_kind kind;
    uint32_t container; /* of a bin, its first */
    uint32_t item;      /* the level or variable, or NO_ID */
    struct lanes lanes;
    int indent;
    bool has_children, is_folded;
    bool stands_for_parent; /* it is all that is shown of its rank, and takes that name */
};

/* Whether the row shows several lanes at once. */
static inline bool row_is_group(const struct row *row)
{
    return row->kind == ROW_BIN || row->kind == ROW_FOLDED;
}

/* Those whose messages end on the row. */
static inline struct lanes row_covered_lanes(const struct trace *trace, const struct row *row)
{
    return row->is_folded
               ? (struct lanes){row->lanes.first,
                                row->lanes.first + trace_container(trace, row->container)->subtree}
               : row->lanes;
}

enum container_mark { MARK_FOLDED = 1, MARK_EXPANDED = 2 };

struct arrangement {
    uint8_t *marks; /* by container */
    bool variables; /* of every container, not only the expanded ones */
    bool fit_all;

    /* Sorted lanes form a flat list. */
    double *scores;      /* by container, the highest first; NULL if they are not sorted */
    enum show sorted_by; /* SHOW_AUTO if they are not */
    struct span sorted_span;
};

struct rows {
    ARRAY(struct row) list;
    uint32_t *row_of; /* by container: where its messages end, or NO_ID */
    size_t lane_count;
};

/* Rebuilds zeroed or used rows. In fit-all mode there are at most `height`. */
void rows_build(struct rows *rows, const struct filtered_trace *filtered,
                const struct arrangement *arrangement, int height);
void rows_free(struct rows *rows);

/* Whether the container has more to show than its lane does. */
bool rows_can_expand(const struct trace *trace, uint32_t container);

/* Whether it is a rank that makes its MPI calls itself, and has threads or streams under it. */
bool rows_is_threaded_rank(const struct trace *trace, uint32_t container);

/* The columns that a row is indented by. Deeper ones would leave no room for their names. */
static inline int row_indent_width(const struct row *row)
{
    enum { DEEPEST_INDENT = 4 };
    return 2 * MIN(row->indent, DEEPEST_INDENT);
}

/* The columns before a row's label: its indent, and its fold mark if it has one. */
static inline int row_label_offset(const struct row *row)
{
    return row_indent_width(row) + (row->has_children ? 2 : 0);
}

void row_add_label(struct buffer *out, const struct trace *trace, const struct row *row);

/* What the row shows in the span. Empty for a heading or a variable. */
struct mix row_mix(struct filtered_trace *filtered, const struct row *row, struct span span);
