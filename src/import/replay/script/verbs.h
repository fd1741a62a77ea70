/* The names of the actions in a time-independent trace. */
#pragma once

#include "base/slice.h"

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

enum trait { NONBLOCKING = 1, NEVER_DETACHED = 2, ALWAYS_DETACHED = 4 };

struct verb {
    const char *name;
    const char *call; /* its state's name, as in SimGrid's Paje traces */
    enum action_kind kind;
    unsigned traits;
};

extern const struct verb verbs[];
extern const size_t verb_count;

/* In any letter case. NULL if there is none. */
const struct verb *verb_find(struct slice name);

/* Whether only SimGrid 3.19 and earlier wrote it with these capitals. */
bool verb_is_spelled_the_old_way(struct slice name);

static inline bool action_is_collective(enum action_kind kind)
{
    return kind >= ACTION_BARRIER;
}

static inline bool action_has_root(enum action_kind kind)
{
    return kind == ACTION_BCAST || kind == ACTION_REDUCE ||
           (kind >= ACTION_GATHER && kind <= ACTION_SCATTERV);
}
