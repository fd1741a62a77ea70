/* The links that a selection shows, by container and time. Platform edges are left out. */
#pragma once

#include "model/query/selection.h"

struct link_entry {
    time_ns at;
    uint32_t link;
};

/* The selected halves of one side at one container, by time. */
struct link_list {
    const struct table *all;
    uint32_t *places; /* in that column; NULL if all or none are selected */
    size_t count;
};

struct link_index {
    const struct trace *trace;
    struct link_list (*lists)[2]; /* by container and side */
    uint64_t *selected;           /* a bit for each link; NULL without a filter */
    size_t link_count;
};

/* Walks the links in the window once, unless there is no filter. */
struct link_index *link_index_new(const struct selection *selection);
void link_index_free(struct link_index *index);

static inline struct link_entry link_list_entry(const struct link_list *list, size_t index)
{
    size_t place = list->places ? list->places[index] : index;
    return (struct link_entry){table_get(list->all, place, HALF_AT),
                               (uint32_t)table_get(list->all, place, HALF_LINK)};
}

/* The entries whose own time lies in the span, both edges included. */
struct index_range link_list_within(const struct link_list *list, struct span span);

/* Returns false to stop. */
typedef bool link_visitor(void *context, uint32_t link, enum side side);

/* Visits the links with this end here that are under way at some time in the span, edges included,
 * and reads only the blocks that reach into it. False if the visitor stopped it. */
bool link_index_visit(const struct link_index *index, uint32_t container, enum side side,
                      struct span span, link_visitor *visit, void *context);
