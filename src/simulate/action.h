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
    ACTION_COMPLETE, /* waits for the requests that it lists */
    ACTION_SUSPEND,  /* until the program resumes the rank */
    ACTION_BARRIER,  /* the collectives, from here on */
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

/* A communicator. Roots and counts go by the places in it. */
struct group {
    const int32_t *members; /* NULL for all ranks */
    int32_t size, self;
};

/* What a transfer would be like on another network. */
struct transfer_change {
    float latency_factor, size_factor;
    float delay; /* in seconds, on top of the latency; it may be negative */
};

/* Requests are numbered from 1. These two are no such number. */
enum { OWN_REQUEST = 0, UNAWAITED_REQUEST = INT32_MAX };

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

    /* A recorded program knows which ends belong together, and which call completes each. */
    uint32_t identity; /* of its message or collective, from 1; with 0, envelopes are matched */
    uint32_t request;  /* under which a later action awaits what this one posts */
    const uint32_t *awaited;
    size_t awaited_count;
    struct group group;
    const struct transfer_change *change; /* may be NULL */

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
