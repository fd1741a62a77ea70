/* Every link that has a place on a time line, by container, side and time. It belongs to a trace,
 * and is shared by the indexes of all its selections. Zeroed, it lists nothing yet. */
#pragma once

#include "model/link.h"

struct trace;

struct half_row {
    time_ns at;
    uint32_t link;
    time_ns other_at; /* no column: it only goes into its block's reach */
};

enum half_column { HALF_AT, HALF_LINK };

/* The halves of one side at one container, by time and then by link. */
struct link_column {
    struct table halves STORAGE;
    ARRAY(struct half_row) recent STORAGE; /* they wait here in order, for those that come late */
    time_ns latest STORAGE;                /* in the table */
    bool is_unsorted STORAGE;
};

struct link_order {
    ARRAY(struct link_column) columns[2] STORAGE; /* by side and container */
    size_t covered;                               /* the links before this one are listed */
    size_t link_count;                            /* those of them that are drawn */
    bool is_complete;
};

/* Gives each of the trace's containers its columns. */
void link_order_add_columns(struct link_order *order, const struct trace *trace);

/* Lists the links up to `end`, whose times and containers must be final. */
void link_order_extend(struct link_order *order, const struct trace *trace, size_t end);

/* Lists all, and makes the columns ready to be read. */
void link_order_complete(struct link_order *order, const struct trace *trace);

/* The copy shares the sealed blocks, and seals its own into `store`. */
struct link_order link_order_copy(const struct link_order *order, struct store *store);
void link_order_clear(struct link_order *order);
