/* Goes through a container's MPI calls in their order. A call inside another call is left out. */
#pragma once

#include "model/trace.h"

/* The first state of a level that has not been seen, and the columns of its block. */
struct level_cursor {
    const struct level *level;
    size_t next, block_end;
    struct block_column start, length, path, parent;
};

struct call_walk {
    const struct trace *trace;
    const struct track *track;    /* NULL if the container makes no calls */
    struct level_cursor *cursors; /* by depth */
    size_t depth;

    struct state_ref call; /* the current one */
    enum operation operation;
    struct span span;
};

/* Whether some state of the trace is such a call. It spares most traces most walks. */
static inline bool trace_has_call(const struct trace *trace, bool (*test)(enum operation operation))
{
    ARRAY_EACH (value, trace->used_values)
        if (test(trace_value(trace, *value)->operation))
            return true;
    return false;
}

struct call_walk call_walk_begin(const struct trace *trace, uint32_t container);

/* Moves to the next call. False at the end. */
bool call_walk_next(struct call_walk *walk);

void call_walk_free(struct call_walk *walk);
