/* The links that a selection shows, by container and time. Platform edges are left out. */
#pragma once

#include "model/selection.h"

struct link_entry {
    time_ns at;
    uint32_t link;
};

/* The halves of one side at one container, by time. */
struct link_list {
    ARRAY(struct link_entry) entries;
    struct span *reach; /* a tree over blocks of entries: the times their links cover */
    size_t leaves;
};

struct link_index {
    const struct trace *trace;
    struct link_list (*lists)[2]; /* by container and side */
    size_t link_count;
};

/* Walks all links once. */
struct link_index *link_index_new(const struct selection *selection);
void link_index_free(struct link_index *index);

/* The entries whose own time lies in the span, both edges included. */
struct index_range link_list_within(const struct link_list *list, struct span span);

/* Returns false to stop. */
typedef bool link_visitor(void *context, uint32_t link, enum side side);

/* Visits the links with this end here that are under way at some time in the span, edges included,
 * in time logarithmic for each. False if the visitor stopped it. */
bool link_index_visit(const struct link_index *index, uint32_t container, enum side side,
                      struct span span, link_visitor *visit, void *context);
