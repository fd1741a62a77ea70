/* Every wait of a trace: who waited, in which call, for whom, and whose fault that was.
 * docs/analysis.md has the definitions. */
#pragma once

#include "analysis/interval_set.h"
#include "model/mpi_facts.h"

enum wait_kind { WAIT_LATE_SENDER, WAIT_LATE_RECEIVER, WAIT_COLLECTIVE, WAIT_KINDS };

struct wait {
    struct span span; /* never empty, and within the call or the loop of polls that it ends */
    struct state_ref call;
    struct state_ref cause; /* the call whose start ended it, or NO_STATE */
    uint32_t peer;          /* the container that it waited for */
    uint32_t link;          /* NO_ID in a collective */
    uint32_t upstream;      /* the peer's own wait that explains this one, or NO_ID */
    uint32_t culprit;       /* the container whose computing explains the most of it, or NO_ID */
    float owed;             /* that part of its length */
    float serial;           /* the part that is down to blocking sends which take turns */
    float busy;             /* the part for which the peer was at work in other MPI calls */
    float tracer;           /* the part for which a tracer held the peer up, or was off */

    uint8_t kind;
    uint8_t tracing;   /* how far the search for its cause has come */
    bool is_seen_only; /* MPI does not call for it, but the times show it */
};

/* One container's time. What is none of these is work within MPI. */
struct timeline {
    struct span life;       /* which ends with MPI_Finalize */
    time_ns started;        /* when MPI_Init returned */
    interval_set computing; /* outside MPI calls */
    interval_set tracer;    /* flushes and gaps, inside calls or not */
    interval_set waiting;   /* the spans of `waits`, one for one */
    ARRAY(struct wait) waits;
};

/* How often the trace left something to be assumed. */
struct guesses {
    uint64_t collectives, unaligned; /* calls; those of them that were left out */
    uint64_t roots, groups;
    double unclear_time; /* in collectives, for a peer that the guesses cannot name */
    uint64_t posts, completions, probes; /* waits that rest on such a guess */
    uint64_t unmatched, backward;        /* links */
    uint64_t messages;
    bool has_blocking_sends;
    bool has_unclear_sends; /* non-blocking ones that may or may not need their receiver */
};

struct waits {
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct timeline *timelines; /* by container */

    struct {
        const uint32_t *at;
        size_t count;
    } ranks; /* the facts' rank_lanes; there are none in a trace without calls */
    struct guesses guesses;
    struct run_graph **graph; /* see analysis/graph/graph.h */
};

/* Walks all states and links once. NULL if it is stopped. The trace must outlive the result. */
struct waits *waits_find(const struct trace *trace, struct progress progress);
void waits_free(struct waits *waits);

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

/* "waited 3.2 ms for rank-11, which was computing" */
void wait_describe(struct buffer *out, const struct waits *waits, const struct wait *wait);
