/* Each action is broken into the steps that the event loop knows. */
#pragma once

#include "base/array.h"
#include "simulate/action.h"
#include "simulate/config.h"

enum step_kind {
    STEP_SEND,
    STEP_RECEIVE,
    STEP_AWAIT,          /* every request of this action so far */
    STEP_AWAIT_IN_ORDER, /* which matters only to receive overheads */
    STEP_CHOOSE,         /* waits for any pending request to end, and awaits that one */
    STEP_COMPUTE,
    STEP_BEGIN_COMPUTING, /* these two show a collective's flops as a nested state */
    STEP_END_COMPUTING,
    STEP_SLEEP,
    STEP_SUSPEND,
    STEP_POLL, /* computes for a while, before a probe */
    STEP_PROBE,
    STEP_TEST,
};

struct step_plan {
    enum step_kind kind;
    int32_t peer, tag;
    bool internal; /* to a collective */
    bool blocking; /* a send that is waited for at once */
    bool pending;  /* left for a later wait */
    union {
        int64_t bytes;
        double amount; /* flops or seconds */
    };
};

typedef ARRAY(struct step_plan) step_list;

/* One rank's part in a collective. Peers are counted from `root`, modulo `size`. */
struct planner {
    step_list *steps;
    const struct config *config;
    const int32_t *members;   /* NULL for all ranks */
    int32_t self, size, root; /* `self` is counted from the root too */
    int32_t tag;
    bool only_posts; /* a later call awaits all its messages */
};

/* SimGrid's tags, which name the step that a message belongs to. */
enum {
    TAG_REDUCE = -112,
    TAG_SCATTER = -223,
    TAG_SCATTERV = -334,
    TAG_GATHER = -445,
    TAG_ALLGATHER = -556,
    TAG_ALLGATHERV = -667,
    TAG_BARRIER = -778,
    TAG_REDUCE_SCATTER = -889,
    TAG_SCAN = -888,
    TAG_ALLTOALLV = -1000,
    TAG_ALLTOALL = -1112,
    TAG_GATHERV = -2223,
    TAG_BCAST = -3334,
    TAG_ALLREDUCE = -4445,
};

/* The same rank's part in a step with another tag and root. */
struct planner plan_within(struct planner outer, int32_t tag, int32_t root);

void plan_isend(struct planner p, int32_t peer, int64_t bytes);
void plan_irecv(struct planner p, int32_t peer);
void plan_await(struct planner p);
void plan_send(struct planner p, int32_t peer, int64_t bytes);
void plan_recv(struct planner p, int32_t peer);
void plan_exchange(struct planner p, int32_t to, int64_t bytes, int32_t from);

/* The size of the message about the ranks from `first` up to `last`, which is excluded. */
struct block_size {
    int64_t (*of)(const void *context, int32_t first, int32_t last);
    const void *context;
};

/* Recursive doubling, for any number of ranks. */
void plan_doubling(struct planner p, struct block_size size);

/* In rooted.c. `algorithm` is one of the config's enums. */
void plan_bcast(struct planner p, int algorithm, int32_t root, int64_t bytes);
void plan_reduce(struct planner p, int algorithm, int32_t root, int64_t bytes);
void plan_gather(struct planner p, int64_t bytes);
void plan_scatter(struct planner p, const struct action *action);
void plan_barrier(struct planner p);

/* In rootless.c. */
void plan_allreduce(struct planner p, const struct action *action);
void plan_allgather(struct planner p, int algorithm, int64_t bytes);
void plan_alltoall(struct planner p, int64_t bytes);
void plan_alltoallv(struct planner p, const struct action *action);
void plan_reduce_scatter(struct planner p, const struct action *action);
void plan_scan(struct planner p, int64_t bytes);

/* Any collective's messages. `p` counts from rank 0. */
void plan_collective(struct planner p, const struct action *action);
