/* Every wait of a trace: who waited, in which call, for whom, and whose fault that was.
 * docs/analysis.md has the definitions. */
#pragma once

#include "base/buffer.h"
#include "graph/graph.h"

enum wait_kind {
    WAIT_LATE_SENDER,
    WAIT_LATE_RECEIVER,
    WAIT_COLLECTIVE,
    MPI_WAIT_KINDS,
    WAIT_THREAD = MPI_WAIT_KINDS, /* for another thread of the same rank */
};

struct wait {
    struct span span;       /* never empty, and within the call or the poll loop that it ends */
    struct state_ref call;  /* of a thread, the barrier or the like */
    struct state_ref cause; /* the call whose start ended the wait, or NO_STATE */
    uint32_t peer;          /* the container that it waited for */
    uint32_t link;          /* NO_ID unless it waited for a message */
    uint32_t upstream;      /* the peer's own wait that explains this one, or NO_ID */
    uint32_t culprit;       /* the rank's lane whose computing explains the most of it, or NO_ID */
    /* Parts of its length. */
    float blamed; /* on the culprit */
    float serial; /* caused by blocking sends that run one after another */
    float busy;   /* in which the peer was at work in other MPI calls */
    float tracer; /* in which a tracer held the peer up, or was off */
    uint8_t kind;
    uint8_t tracing; /* how far the search for its cause has come */
};

/* The instant at which an idle or new thread is set going by another. */
struct wake {
    time_ns at;
    uint32_t waker;
};

/* Its arrays lie in the store of the waits. */
struct lane_waits {
    ARRAY(struct wait) waits;
    interval_set waiting; /* the spans of `waits`, one for one */
    ARRAY(struct wake) wakes;
};

struct waits {
    const struct run_graph *graph;
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct store *store;
    struct lane_waits *lanes; /* by container */
    struct {
        const uint32_t *at;
        size_t count;
    } ranks; /* the facts' rank_lanes; there are none in a trace without calls */
    /* How many waits rest on a guessed Irecv, on a guessed Wait, and on a probe's guessed message.
     */
    atomic_uint_fast64_t guessed_posts, guessed_completions, guessed_probes;
};

/* Reads them from the graph, which must outlive the result. NULL if it is stopped. */
struct waits *waits_find(const struct run_graph *graph, struct progress progress);
void waits_free(struct waits *waits);

/* The second half of waits_find. */
void waits_find_causes(struct waits *waits, struct watch *watch);

/* Whether the trace hides what such calls waited for, so that finding no wait proves nothing. */
bool waits_are_hidden_in(const struct waits *waits, enum operation operation);

/* "late_sender", as scripts see it. */
const char *wait_kind_name(enum wait_kind kind);

/* "late senders" */
const char *wait_kind_title(enum wait_kind kind);

static inline const char *call_name(const struct trace *trace, struct state_ref call)
{
    return trace_value(trace, trace_state_value(trace, call))->short_name;
}

/* A wait of the call around the state: the one that holds the instant, or else the last. NULL if
 * that call did not wait. */
const struct wait *waits_in_call(const struct waits *waits, struct state_ref state, time_ns at);

/* A moment on one lane. */
struct trace_location {
    uint32_t container;
    struct span span;
    struct state_ref state; /* may be NO_STATE */
};

struct trace_location wait_location(const struct trace *trace, const struct wait *wait);

/* The peer's own wait that explains this one, or NULL. */
const struct wait *wait_upstream(const struct waits *waits, const struct wait *wait);

/* What the peer was doing meanwhile: that wait, its computing, or a call. */
struct trace_location wait_cause(const struct waits *waits, const struct wait *wait);

/* Where a container computed the longest within a span. */
struct trace_location waits_longest_computing(const struct waits *waits, uint32_t container,
                                              struct span span);

/* The same on any thread of the lane's rank. */
struct trace_location waits_longest_rank_computing(const struct waits *waits, uint32_t lane,
                                                   struct span span);

/* "waited 3.2 ms for rank-11, which was computing" */
void wait_describe(struct buffer *out, const struct waits *waits, const struct wait *wait);
