/* Goes through the spans in which a thread does not compute, in their order. */
#pragma once

#include "infer/facts.h"
#include "model/query/call_walk.h"

enum pause_kind { PAUSE_CALL, PAUSE_POLL_LOOP, PAUSE_UNRECORDED_CALL, PAUSE_THREAD_WAIT };

struct pause_walk {
    const struct mpi_facts *facts;
    struct call_walk calls;
    bool has_call; /* that is still to come */
    struct index_range hidden_calls, thread_waits;

    /* The current pause. */
    enum pause_kind kind;
    struct span span;
    struct state_ref state;   /* the last of a poll loop; or NO_STATE */
    enum operation operation; /* of that state */
    size_t thread_wait;
};

struct pause_walk pause_walk_begin(const struct mpi_facts *facts, uint32_t container);

/* False at the end, where it frees the walk. */
bool pause_walk_next(struct pause_walk *walk);
