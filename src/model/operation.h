/* The one table of MPI's calls. Analyses, colours and repairs ask it what a call does, and never
 * look at a name. import/infer/spelling.h leads from a name to its row. */
#pragma once

#include <stdbool.h>

enum operation {
    OP_NONE,    /* a state that is no MPI call */
    OP_OTHER,   /* a call that has no row of its own */
    OP_UNNAMED, /* a blocking call that the trace gives no proper name; it may send and receive */

    OP_SEND,
    OP_SSEND,
    OP_BSEND,
    OP_RSEND,
    OP_ISEND,
    OP_ISSEND,
    OP_IBSEND,
    OP_IRSEND,

    OP_RECV,
    OP_MRECV,
    OP_IRECV,
    OP_IMRECV,

    OP_SENDRECV,
    OP_SENDRECV_REPLACE,
    OP_ISENDRECV,
    OP_ISENDRECV_REPLACE,

    OP_PROBE,
    OP_MPROBE,
    OP_IPROBE,
    OP_IMPROBE,

    OP_START,
    OP_STARTALL,

    OP_WAIT,
    OP_WAITANY,
    OP_WAITALL,
    OP_WAITSOME,

    OP_TEST,
    OP_TESTANY,
    OP_TESTALL,
    OP_TESTSOME,

    OP_BARRIER,
    OP_ALLREDUCE,
    OP_ALLGATHER,
    OP_ALLGATHERV,
    OP_ALLTOALL,
    OP_ALLTOALLV,
    OP_ALLTOALLW,
    OP_REDUCE_SCATTER,
    OP_REDUCE_SCATTER_BLOCK,
    OP_IBARRIER,
    OP_IALLREDUCE,
    OP_IALLGATHER,
    OP_IALLGATHERV,
    OP_IALLTOALL,
    OP_IALLTOALLV,
    OP_IALLTOALLW,
    OP_IREDUCE_SCATTER,
    OP_IREDUCE_SCATTER_BLOCK,

    OP_BCAST,
    OP_SCATTER,
    OP_SCATTERV,
    OP_IBCAST,
    OP_ISCATTER,
    OP_ISCATTERV,

    OP_REDUCE,
    OP_GATHER,
    OP_GATHERV,
    OP_IREDUCE,
    OP_IGATHER,
    OP_IGATHERV,

    OP_SCAN,
    OP_EXSCAN,
    OP_ISCAN,
    OP_IEXSCAN,

    OP_FINALIZE,
    OP_COMM_SPLIT,
    OP_COMM_SPLIT_TYPE,
    OP_COMM_DUP,
    OP_COMM_CREATE,
    OP_CART_CREATE,
    OP_WIN_CREATE,
    OP_WIN_ALLOCATE,
    OP_WIN_FENCE,
    OP_WIN_FREE,

    OP_INIT,
    OP_INIT_THREAD,
    OP_COMM_SIZE,
    OP_INTERCOMM_CREATE,

    OPERATION_COUNT
};

/* Whom a call can wait for. */
enum family {
    FAMILY_LOCAL,        /* nobody that a trace can show */
    FAMILY_SEND,         /* its receiver */
    FAMILY_RECEIVE,      /* its sender */
    FAMILY_SEND_RECEIVE, /* both */
    FAMILY_PROBE,        /* the sender of a message that a later call receives */
    FAMILY_START,        /* nobody: it posts persistent requests */
    FAMILY_WAIT,         /* the partners of the requests that it completes */
    FAMILY_TEST,         /* the same, though it may return without completing any */

    /* The collectives follow. */
    FAMILY_ALL_TO_ALL,      /* every member waits for all others */
    FAMILY_FROM_ROOT,       /* the others wait for the root */
    FAMILY_TO_ROOT,         /* the root waits for the others */
    FAMILY_SCAN,            /* each waits for the members before it */
    FAMILY_MAY_SYNCHRONISE, /* a barrier in some libraries only */
};

enum send_mode {
    SEND_STANDARD,    /* the library decides whether it needs its receiver to complete */
    SEND_SYNCHRONOUS, /* it always does */
    SEND_BUFFERED,    /* it never does */
};

struct operation_info {
    const char *name; /* as the standard spells it, without MPI_ */
    enum family family;
    enum send_mode send_mode;
    bool nonblocking; /* it returns at once; its waiting is done in a later Wait */
    bool has_counts;  /* a collective whose members need each other only where a count says so */
    bool has_no_data; /* a barrier */
    bool completes_several; /* a Wait or Test that can complete more than one request */
};

extern const struct operation_info operations[OPERATION_COUNT];

static inline bool operation_is_collective(enum operation operation)
{
    return operations[operation].family >= FAMILY_ALL_TO_ALL;
}

static inline bool operation_is_rooted(enum operation operation)
{
    enum family family = operations[operation].family;
    return family == FAMILY_FROM_ROOT || family == FAMILY_TO_ROOT;
}

static inline bool operation_sends(enum operation operation)
{
    enum family family = operations[operation].family;
    return family == FAMILY_SEND || family == FAMILY_SEND_RECEIVE;
}

static inline bool operation_is_blocking_send(enum operation operation)
{
    return operation_sends(operation) && !operations[operation].nonblocking;
}

/* Irecv and its kin. */
static inline bool operation_posts_receive(enum operation operation)
{
    enum family family = operations[operation].family;
    return operations[operation].nonblocking &&
           (family == FAMILY_RECEIVE || family == FAMILY_SEND_RECEIVE);
}

/* Test, Iprobe and their kin, which a program may call until they succeed. */
static inline bool operation_polls(enum operation operation)
{
    enum family family = operations[operation].family;
    return family == FAMILY_TEST || (family == FAMILY_PROBE && operations[operation].nonblocking);
}

/* Wait, Test and their kin. */
static inline bool operation_completes_requests(enum operation operation)
{
    enum family family = operations[operation].family;
    return family == FAMILY_WAIT || family == FAMILY_TEST;
}
