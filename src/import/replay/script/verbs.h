/* The names of the actions in a time-independent trace. */
#pragma once

#include "base/slice.h"

enum operation {
    OP_NOTHING,
    OP_INIT,
    OP_FINALIZE,
    OP_COMM_SIZE,
    OP_LOCATION,
    OP_COMPUTE,
    OP_SLEEP,
    OP_SEND,
    OP_RECEIVE,
    OP_SENDRECV,
    OP_WAIT,
    OP_TEST,
    OP_WAITALL,
    OP_WAITANY,
    OP_TEST_SEVERAL,
    OP_START,
    OP_BARRIER, /* the collectives, from here on */
    OP_BCAST,
    OP_REDUCE,
    OP_ALLREDUCE,
    OP_SCAN,
    OP_EXSCAN,
    OP_ALLTOALL,
    OP_ALLGATHER,
    OP_GATHER,
    OP_SCATTER,
    OP_GATHERV,
    OP_SCATTERV,
    OP_ALLGATHERV,
    OP_ALLTOALLV,
    OP_REDUCE_SCATTER,
    OPERATION_COUNT
};

enum trait { NONBLOCKING = 1, NEVER_DETACHED = 2, ALWAYS_DETACHED = 4 };

struct verb {
    const char *name;
    const char *call; /* its state's name, as in SimGrid's Paje traces */
    enum operation operation;
    unsigned traits;
};

extern const struct verb verbs[];
extern const size_t verb_count;

/* In any letter case. NULL if there is none. */
const struct verb *verb_find(struct slice name);

/* Whether only SimGrid 3.19 and earlier wrote it with these capitals. */
bool verb_is_spelled_the_old_way(struct slice name);

static inline bool operation_is_collective(enum operation operation)
{
    return operation >= OP_BARRIER;
}

static inline bool operation_has_root(enum operation operation)
{
    return operation == OP_BCAST || operation == OP_REDUCE ||
           (operation >= OP_GATHER && operation <= OP_SCATTERV);
}
