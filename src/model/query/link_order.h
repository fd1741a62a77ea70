/* Every link that has a place on a time line, by container, side and time. Made once for a trace,
 * and shared by the indexes of all its selections. */
#pragma once

#include "model/trace.h"

/* Halves in a leaf of the tree: it stays small, and a leaf is still quick to go through. */
enum { LINK_BLOCK = 32 };

/* The halves of one side at one container, by time. */
struct link_column {
    size_t count STORAGE;
    time_ns *at STORAGE;
    uint32_t *link STORAGE;
    struct span *reach STORAGE; /* a tree over blocks of halves: the times their links cover */
    size_t leaves STORAGE;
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
    return trace_label(trace, link->half[SEND].label)->role != LINK_EDGE;
}
