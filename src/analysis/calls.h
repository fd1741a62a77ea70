/* What each MPI call does, as far as waiting goes. */
#pragma once

#include "model/query/call_walk.h"

enum call_kind {
    CALL_NONE, /* a state that is no MPI call */
    CALL_OTHER,
    CALL_BLOCKING_SEND, /* which may also receive */
    CALL_POST,          /* Irecv */
    CALL_COMPLETION,    /* Wait, Test and their kin */
    CALL_ALL_TO_ALL,    /* the collectives, from here on */
    CALL_FROM_ROOT,
    CALL_TO_ROOT,
    CALL_SCAN,
    CALL_FINALIZE,
};

struct call_class {
    uint8_t kind;
    uint8_t operation; /* the same for all spellings of one call */
};

/* One for each value of the trace. The caller frees them. */
struct call_class *calls_classify(const struct trace *trace);

static inline bool call_is_collective(enum call_kind kind)
{
    return kind >= CALL_ALL_TO_ALL;
}

static inline const char *call_name(const struct trace *trace, struct state_ref call)
{
    return trace_value(trace, trace_state_value(trace, call))->short_name;
}
