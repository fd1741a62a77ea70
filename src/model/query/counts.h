/* How much of each thing a selection holds. */
#pragma once

#include "model/query/selection.h"

struct counts {
    uint64_t ranks, containers, states, links, unmatched, inferred, variables, events;
    /* `variables` counts steps, as `dump` and the CSV table list them */
    uint64_t messages; /* those of the links that are no platform edge or migration */
};

/* Walks the links, and the states too if the filter has a duration, or a window and an operation.
 */
struct counts counts_of(const struct selection *selection);
/* The same without the links, and without the states as well. */
struct counts counts_without_links(const struct selection *selection);
struct counts counts_of_series(const struct selection *selection);

/* The distinct ranks of the selection, or with NULL of the whole trace. */
uint64_t count_ranks(const struct trace *trace, const struct selection *selection);

static inline bool counts_is_empty(const struct counts *counts)
{
    return counts->states + counts->links + counts->unmatched + counts->variables +
               counts->events ==
           0;
}
