/* One thing that a rank of a simulated program does. */
#pragma once

#include "model/operation.h"
#include "model/origin.h"

/* What the simulator does for an action. Calls that differ only in their row of the table of
 * operations, such as Send and Issend, are one kind. */
enum action_kind {
    ACTION_NOTHING,
    ACTION_INIT,
    ACTION_FINALIZE,
    ACTION_COMM_SIZE,
    ACTION_LOCATION,
    ACTION_COMPUTE,
    ACTION_SLEEP,
    ACTION_SEND,
    ACTION_RECEIVE,
    ACTION_SENDRECV,
    ACTION_WAIT,
    ACTION_TEST,
    ACTION_WAITALL,
    ACTION_WAITANY,
    ACTION_TEST_SEVERAL,
    ACTION_START,
    ACTION_BARRIER, /* the collectives, from here on */
    ACTION_BCAST,
    ACTION_REDUCE,
    ACTION_ALLREDUCE,
    ACTION_SCAN,
    ACTION_EXSCAN,
    ACTION_ALLTOALL,
    ACTION_ALLGATHER,
    ACTION_GATHER,
    ACTION_SCATTER,
    ACTION_GATHERV,
    ACTION_SCATTERV,
    ACTION_ALLGATHERV,
    ACTION_ALLTOALLV,
    ACTION_REDUCE_SCATTER,
    ACTION_KINDS
};

/* Partners and tags that are no rank or tag. Every other negative source means any, too. */
enum { ANY_TAG = -444, ANY_SOURCE = -555, NOBODY = -666 };

enum { UNKNOWN_SIZE = -1 };

/* Where in the program an action comes from; no file if that is unknown. */
struct location {
    const char *file;
    int64_t line;
};

struct action {
    enum action_kind kind;
    enum operation call; /* OP_NONE for computing and sleeping */
    struct origin origin;
    struct location location;

    int32_t source, destination, tag; /* of a message, or of the request that a wait names */
    int32_t root;
    int64_t count, element_bytes; /* what is sent, to each peer */
    const double *counts;         /* by rank, where that differs between peers */
    int64_t room_bytes;           /* of a receive, or UNKNOWN_SIZE */
    double flops, seconds;
    bool probes;       /* a receive that waits to see the message first */
    bool takes_latest; /* a wait or test that names no request */
    bool is_last;      /* of its rank */
};

static inline int64_t action_bytes(const struct action *action)
{
    return action->count * action->element_bytes;
}

/* What goes to, or is owned by, one rank. */
static inline int64_t action_count_of(const struct action *action, int32_t rank)
{
    return action->counts ? (int64_t)action->counts[rank] : action->count;
}

static inline bool action_is_collective(enum action_kind kind)
{
    return kind >= ACTION_BARRIER;
}
