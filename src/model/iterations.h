/* The run's time steps. `infer` finds them, and filters can pick them. */
#pragma once

#include "base/array.h"
#include "base/time.h"

/* Edge k is where iteration k begins, and the last edge is where tear-down does. */
struct iterations {
    uint32_t count;       /* 0 if none were found */
    ARRAY(time_ns) edges; /* in rows of count + 1. The first row is the whole run's. */
    uint32_t *row_of;     /* by container */
};

/* A container that has no iterations of its own has the whole run's. */
static inline const time_ns *iteration_edges(const struct iterations *iterations,
                                             uint32_t container)
{
    return iterations->edges.at + (size_t)iterations->row_of[container] * (iterations->count + 1);
}

static inline struct span iteration_of_run(const struct iterations *iterations, uint32_t iteration)
{
    return (struct span){iterations->edges.at[iteration], iterations->edges.at[iteration + 1]};
}

static inline struct span iteration_span(const struct iterations *iterations, uint32_t container,
                                         uint32_t iteration)
{
    const time_ns *edges = iteration_edges(iterations, container);
    return (struct span){edges[iteration], edges[iteration + 1]};
}
