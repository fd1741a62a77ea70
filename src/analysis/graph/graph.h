/* A run as stages and the dependencies between them, whether or not those made anyone wait.
 *
 * Re-timing moves the end of each stage by a shift. A dependency's slack says how much later its
 * source could have come without holding the stage up. Each stage has one constraint without slack,
 * so with no change every shift is 0, whatever the clocks say. */
#pragma once

#include "analysis/waits.h"

enum stage_kind {
    STAGE_START,     /* a lane's first, of no length */
    STAGE_COMPUTING, /* one span of it */
    STAGE_CALL,      /* one that took its own time, though it may depend on others */
    STAGE_HELD_CALL, /* one that lasted until a dependency was met */
    STAGE_MEETING,   /* the instant at which all members of a collective have come; in no lane */
};

/* What lies between two stages of a lane, such as an Isend, keeps its length. */
struct stage {
    struct span span;
    struct state_ref call; /* or NO_STATE */
    uint32_t first_dependency;
    uint8_t kind;
};

enum dependency_kind {
    ON_SENDER,     /* and on its own receive being posted */
    ON_RECEIVER,   /* of a rendezvous send, and on that send being posted */
    ON_COLLECTIVE, /* and on having entered it */
    ON_BARRIER,    /* the same, where the call is a barrier only in some libraries */
    ON_ARRIVAL,    /* of a meeting, on a member */
    ON_CREATOR,    /* of the start of a thread, on its rank */
};

/* The stage ends no sooner than `transfer` after both its sources. A source is the last stage
 * before the call that counts. */
struct dependency {
    uint32_t source, own_source; /* the latter is on the stage's own lane, or NO_ID */
    uint32_t subject;            /* a link, or a collective */
    float slack, own_slack, transfer;
    uint8_t kind;
    bool is_cut; /* it closes a cycle, which only clocks that disagree can make */
};

/* The measured messages of about one size from one container to another. */
struct like_messages {
    uint32_t ends[2]; /* by side */
    uint32_t size_class, count;
    double log_sum; /* of their transfer times */
};

/* A stage, and the start of a call after it. */
struct source {
    uint32_t stage;
    time_ns at;
};

enum turn_leg { LEG_REQUEST, LEG_REPLY, LEGS };

/* A master's turn for one of its workers: it takes a request and sends the reply. Within a batch,
 * it gives each turn to whichever worker has asked first. */
struct turn {
    uint32_t links[LEGS];
    struct source master[LEGS], worker[LEGS]; /* where each posted its end */
    uint32_t first_stage;                     /* the master's first that needs the request */
    uint32_t batch;                           /* its first turn */
};

struct run_graph {
    const struct waits *waits;
    const struct trace *trace;
    /* Lane by lane, then the meetings, and one more that ends the lists. */
    ARRAY(struct stage) stages;
    ARRAY(struct dependency) dependencies;
    uint32_t *first_stage; /* by container, and one more */
    uint32_t *order;       /* of the stages, so that sources come first */

    float *transfers; /* by link: the time that it was measured to take, or -1 */
    ARRAY(struct like_messages) like_messages;

    /* The two columns are NULL in a run without a master. */
    ARRAY(struct turn) turns;
    uint32_t *turn_of;   /* by link, or NO_ID */
    uint32_t *master_of; /* by container, or NO_ID */

    /* Time in calls whose partners the trace does not show, so that re-timing cannot shorten it. */
    double unexplained, most_unexplained; /* on all lanes, and on any one */
};

/* Made on first use and kept with the waits. */
const struct run_graph *run_graph_of(const struct waits *waits);
void run_graph_free(struct run_graph *graph);

static inline uint32_t graph_stage_count(const struct run_graph *graph)
{
    return (uint32_t)graph->stages.count - 1;
}

/* Empty for a container that makes no calls and has no messages. */
static inline struct index_range graph_lane(const struct run_graph *graph, uint32_t container)
{
    return (struct index_range){graph->first_stage[container], graph->first_stage[container + 1]};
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

/* Whether so much time is unexplained that a prediction could be far off. */
bool graph_is_unreliable(const struct run_graph *graph);

/* NO_ID for a meeting. */
uint32_t graph_container_of(const struct run_graph *graph, uint32_t stage);
