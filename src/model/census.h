/* How much of each thing a selection holds. */
#pragma once

#include "model/selection.h"

struct census {
    uint64_t ranks, containers, states, links, unmatched, inferred, variables, events;
    /* `variables` counts steps, as `dump` and the CSV table list them */
    uint64_t messages; /* those of the links that are no platform edge or migration */
};

/* Walks the links, and the states too if the filter has a duration, or a window and an operation.
 */
struct census census_take(const struct selection *selection);
/* The same without the links, and without the states as well. */
struct census census_take_lanes(const struct selection *selection);
struct census census_take_series(const struct selection *selection);

/* The distinct ranks of the selection, or with NULL of the whole trace. */
uint64_t census_ranks(const struct trace *trace, const struct selection *selection);

static inline bool census_is_empty(const struct census *census)
{
    return census->states + census->links + census->unmatched + census->variables +
               census->events ==
           0;
}
