/* A run as stages and the dependencies between them: MPI's rules and those of threads, in the one
 * place that waits, causes, the critical path and predictions are read from.
 *
 * Re-timing moves the end of each stage by a shift. A dependency's slack says how much later its
 * source could have come without holding the stage up. Each stage has one constraint without slack,
 * so with no change every shift is 0, whatever the clocks say. */
#pragma once

#include "infer/facts.h"
#include "model/query/interval_set.h"

enum stage_kind {
    STAGE_START,     /* a lane's first, of no length */
    STAGE_COMPUTING, /* one span of computing */
    STAGE_CALL, /* a call or thread wait that took its own time, though it may have dependencies */
    STAGE_HELD_CALL, /* one that lasted until a dependency was met */
    STAGE_MEETING, /* the instant at which some members of a collective have all come; in no lane */
};

/* What a call's time goes to, once its partners have come. */
enum purpose {
    FOR_TRANSFER,
    FOR_THREADS,
    FOR_FILE,
    FOR_TRACER,  /* the tracer flushed its buffer meanwhile */
    FOR_UNKNOWN, /* the trace does not show all that the call waited for */
    FOR_START_UP,
    FOR_SHUT_DOWN,
};

/* Only the tracer's time and calls of no length lie between two stages of a lane. */
struct stage {
    struct span span;
    struct state_ref call; /* or NO_STATE. Of a meeting, that of the last member to come */
    uint32_t first_dependency;
    uint8_t kind, purpose, operation;
    bool synchronises : 1; /* it ends a message, a collective or a wait for threads */
    bool is_partial : 1;   /* a collective that involves only some of its members */
    bool lacks_partner : 1;
};

enum dependency_kind {
    ON_SENDER,     /* and on its own receive being posted */
    ON_RECEIVER,   /* of a rendezvous send, and on that send being posted */
    ON_COLLECTIVE, /* on a meeting, and on having entered the collective */
    ON_ARRIVAL,    /* of a meeting, on a member or on a smaller meeting */
    ON_SIGNAL,     /* of a one-sided call, on the start of a call of another rank */
    ON_THREAD,     /* on another thread of the rank, or on the meeting of a thread barrier */
};

/* The stage ends no sooner than `transfer` after both its sources. A source is a meeting, or the
 * last stage before the call that counts. */
struct dependency {
    uint32_t source, own_source; /* the latter is on the stage's own rank, or NO_ID */
    uint32_t subject;            /* a link, a collective, a signal, or NO_ID */
    float slack, own_slack, transfer;
    uint8_t kind;
    bool is_cut;    /* re-timing ignores it: its source is in no lane, or it closes a cycle */
    bool is_hidden; /* no message as large was measured, so only the slack bounds its transfer */
};

/* The measured messages of about one size from one container to another. */
struct similar_messages {
    uint32_t ends[2]; /* by side */
    uint32_t size_class, count;
    double log_sum, sum, least; /* of their transfer times */
};

/* The messages of one size from one container to another. */
struct message_channel {
    uint32_t ends[2]; /* by side */
    int64_t bytes;    /* negative if unknown */
    uint32_t count;
    uint32_t similar; /* its similar_messages */
};

/* A stage, and the start of a call after it. */
struct posting {
    uint32_t stage;
    time_ns at;
};

enum turn_leg { LEG_REQUEST, LEG_REPLY, LEGS };

/* A master's turn for one of its workers: it takes a request and sends the reply. Within a batch,
 * it gives each turn to whichever worker has asked first. */
struct turn {
    uint32_t links[LEGS];
    struct posting master[LEGS], worker[LEGS]; /* where each posted its end */
    uint32_t first_stage;                      /* the master's first that needs the request */
    uint32_t batch;                            /* its first turn */
};

/* One container's time. Its sets lie in the graph's store. */
struct timeline {
    struct span life;   /* which ends with MPI_Finalize, or with the states after that */
    struct span active; /* from the end of MPI_Init to the start of MPI_Finalize */
    bool has_init;
    interval_set computing;      /* outside MPI calls, thread waits and the tracer's time */
    interval_set rank_computing; /* of a rank's lane: when any of the rank's threads computes */
    interval_set working;        /* its computing, less the time in which it spins or sleeps */
    bool shares_work;            /* with other threads of its rank, as in OpenMP */
    interval_set tracer;         /* flushes and gaps, inside calls or not */
    struct index_range
        stages; /* empty unless it makes calls or has to do with a thread that does */
};

/* How often the trace left something to be assumed. */
struct guesses {
    uint64_t collectives, unaligned; /* calls; those of them that were left out */
    uint64_t roots, groups;
    double unclear_time;          /* in collectives, for a peer that the guesses cannot name */
    uint64_t unmatched, backward; /* links */
    uint64_t messages;
    uint64_t hidden_transfers;
    bool has_unclear_sends; /* non-blocking ones that may or may not need their receiver */
};

struct run_graph {
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct store *store;
    struct timeline *timelines; /* by container */

    /* Lane by lane, then the meetings, and one more that ends the lists. */
    ARRAY(struct stage) stages;
    ARRAY(struct dependency) dependencies;
    uint32_t first_meeting;
    uint32_t *order; /* of the stages: a topological order */

    uint32_t *channel_of; /* by link; NO_ID unless it is a message with both ends */
    ARRAY(struct message_channel) channels;
    float *transfers; /* by link: the time that it was measured to take, or -1 */
    ARRAY(struct similar_messages) similar_messages;

    /* The two columns are NULL in a run without a master. */
    ARRAY(struct turn) turns;
    uint32_t *turn_of;   /* by link, or NO_ID */
    uint32_t *master_of; /* by container, or NO_ID */

    /* Time in calls whose partners the trace does not show, so that re-timing cannot shorten it. */
    double unexplained, most_unexplained; /* on all lanes, and on any one */
    double unexplained_in[OPERATION_COUNT];
    struct guesses guesses;
};

/* NULL if it is stopped. The facts must outlive the result. */
struct run_graph *graph_build(const struct mpi_facts *facts, struct progress progress);
void graph_free(struct run_graph *graph);

static inline uint32_t graph_stage_count(const struct run_graph *graph)
{
    return (uint32_t)graph->stages.count - 1;
}

static inline struct index_range graph_lane(const struct run_graph *graph, uint32_t container)
{
    return graph->timelines[container].stages;
}

static inline struct index_range graph_dependencies(const struct run_graph *graph, size_t stage)
{
    return (struct index_range){graph->stages.at[stage].first_dependency,
                                graph->stages.at[stage + 1].first_dependency};
}

static inline bool dependency_is_on_message(const struct dependency *dependency)
{
    return dependency->kind == ON_SENDER || dependency->kind == ON_RECEIVER;
}

/* NO_ID unless it is on a request or a reply. */
static inline uint32_t graph_turn_of(const struct run_graph *graph,
                                     const struct dependency *dependency)
{
    return graph->turn_of && dependency_is_on_message(dependency)
               ? graph->turn_of[dependency->subject]
               : NO_ID;
}

/* When the partner of a stage's dependency came, and in which call. */
struct arrival {
    time_ns at;
    uint32_t container;
    struct state_ref call; /* or NO_STATE */
};

struct arrival graph_arrival(const struct run_graph *graph, const struct stage *stage,
                             const struct dependency *dependency);

/* The time that a call took after its last partner had come. */
double graph_transfer_time(const struct run_graph *graph, size_t stage);

/* The size of the message that it is on, or -1. */
static inline int64_t graph_bytes(const struct run_graph *graph,
                                  const struct dependency *dependency)
{
    return dependency_is_on_message(dependency)
               ? graph->channels.at[graph->channel_of[dependency->subject]].bytes
               : -1;
}

/* Up to this size, latency decides a message's time, and libraries send it without its receiver. */
enum { SMALL_BYTES = 16384 };

/* The container above the rank. It is the root in a trace that shows no hosts. */
uint32_t graph_host_of(const struct trace *trace, uint32_t container);

/* The positions of a rank's threads, among the containers. */
struct index_range graph_threads_of(const struct trace *trace, uint32_t lane);

/* Those of them that share its work, as OpenMP's do. The caller frees the list. */
id_list graph_working_threads(const struct run_graph *graph, uint32_t lane);

/* Whether so much time is unexplained that a prediction could be far off. */
bool graph_is_unreliable(const struct run_graph *graph);

/* NO_ID for a meeting. */
uint32_t graph_container_of(const struct run_graph *graph, uint32_t stage);
