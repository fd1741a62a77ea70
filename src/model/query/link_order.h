/* Every link that has a place on a time line, by container, side and time. Made once for a trace,
 * and shared by the indexes of all its selections. */
#pragma once

#include "model/trace.h"

enum { LINK_BLOCK = 32 };

/* The halves of one side at one container, by time. */
struct link_column {
    size_t count;
    time_ns *at;
    uint32_t *link;
    struct span *reach; /* a tree over blocks of halves: the times their links cover */
    size_t leaves;
};

struct link_order {
    const struct trace *trace;
    struct link_column *columns[2]; /* by side and container */
    size_t link_count;
};

struct link_order *link_order_new(const struct trace *trace);
void link_order_free(struct link_order *order);

static inline bool link_is_drawn(const struct trace *trace, const struct link *link)
{
    return trace->labels.at[link->half[SEND].label].role != LINK_EDGE;
}
