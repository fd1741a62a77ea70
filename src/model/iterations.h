/* The run's time steps. `infer` finds them, and filters can pick them. */
#pragma once

#include "base/array.h"
#include "base/search.h"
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

/* Where there are many, a short span becomes the iteration around it, or a chart would be a comb.
 */
static inline struct span iterations_widen(const struct iterations *iterations, struct span span)
{
    enum { MANY_ITERATIONS = 12 };
    size_t next =
        iterations->count < MANY_ITERATIONS
            ? 0
            : search_column(iterations->edges.at, iterations->count + 1, span_middle(span));
    struct span whole = next > 0 && next <= iterations->count
                            ? iteration_of_run(iterations, (uint32_t)next - 1)
                            : span;
    return span_length(whole) > span_length(span) ? whole : span;
}
