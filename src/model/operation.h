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

    OP_COMM_DUP_WITH_INFO,
    OP_COMM_CREATE_GROUP,
    OP_COMM_CREATE_FROM_GROUP,
    OP_CART_SUB,
    OP_GRAPH_CREATE,
    OP_DIST_GRAPH_CREATE,
    OP_DIST_GRAPH_CREATE_ADJACENT,
    OP_INTERCOMM_MERGE,
    OP_WIN_ALLOCATE_SHARED,
    OP_WIN_CREATE_DYNAMIC,
    OP_FILE_OPEN,
    OP_FILE_CLOSE,
    OP_FILE_SET_SIZE,
    OP_FILE_PREALLOCATE,
    OP_FILE_SET_VIEW,
    OP_FILE_SET_INFO,
    OP_FILE_SET_ATOMICITY,
    OP_FILE_SEEK_SHARED,
    OP_FILE_SYNC,
    OP_FILE_READ_ALL,
    OP_FILE_READ_AT_ALL,
    OP_FILE_READ_ORDERED,
    OP_FILE_READ_ALL_BEGIN,
    OP_FILE_READ_AT_ALL_BEGIN,
    OP_FILE_READ_ORDERED_BEGIN,
    OP_FILE_WRITE_ALL,
    OP_FILE_WRITE_AT_ALL,
    OP_FILE_WRITE_ORDERED,
    OP_FILE_WRITE_ALL_BEGIN,
    OP_FILE_WRITE_AT_ALL_BEGIN,
    OP_FILE_WRITE_ORDERED_BEGIN,
    OP_COMM_IDUP,
    OP_FILE_IREAD_ALL,
    OP_FILE_IWRITE_ALL,
    OP_FILE_IREAD_AT_ALL,
    OP_FILE_IWRITE_AT_ALL,
    OP_NEIGHBOR_ALLGATHER,
    OP_NEIGHBOR_ALLGATHERV,
    OP_NEIGHBOR_ALLTOALL,
    OP_NEIGHBOR_ALLTOALLV,
    OP_NEIGHBOR_ALLTOALLW,
    OP_INEIGHBOR_ALLGATHER,
    OP_INEIGHBOR_ALLGATHERV,
    OP_INEIGHBOR_ALLTOALL,
    OP_INEIGHBOR_ALLTOALLV,
    OP_INEIGHBOR_ALLTOALLW,
    OP_WIN_POST,
    OP_WIN_START,
    OP_WIN_COMPLETE,
    OP_WIN_WAIT,
    OP_WIN_TEST,
    OP_WIN_LOCK,
    OP_WIN_LOCK_ALL,
    OP_WIN_UNLOCK,
    OP_WIN_UNLOCK_ALL,
    OP_FILE_READ,
    OP_FILE_READ_AT,
    OP_FILE_READ_SHARED,
    OP_FILE_READ_ALL_END,
    OP_FILE_READ_AT_ALL_END,
    OP_FILE_READ_ORDERED_END,
    OP_FILE_WRITE,
    OP_FILE_WRITE_AT,
    OP_FILE_WRITE_SHARED,
    OP_FILE_WRITE_ALL_END,
    OP_FILE_WRITE_AT_ALL_END,
    OP_FILE_WRITE_ORDERED_END,
    OP_ABORT,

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
    bool nonblocking;  /* it returns at once; its waiting is done in a later Wait */
    bool has_counts;   /* a collective whose members need each other only where a count says so */
    bool has_no_data;  /* a barrier */
    bool is_one_sided; /* it begins or ends an epoch, and may wait for the other side of that */
    bool completes_several; /* a Wait or Test that can complete more than one request */
};

extern const struct operation_info operations[OPERATION_COUNT];

static inline bool operation_is_collective(enum operation operation)
{
    return operations[operation].family >= FAMILY_ALL_TO_ALL;
}

/* No member can leave such a call before all have entered it, if it moves any data. */
static inline bool operation_holds_up_all(enum operation operation)
{
    struct operation_info info = operations[operation];
    return info.family == FAMILY_ALL_TO_ALL && !info.nonblocking && !info.has_counts;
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

static inline bool operation_is_on_file(enum operation operation)
{
    return (operation >= OP_FILE_OPEN && operation <= OP_FILE_IWRITE_AT_ALL &&
            operation != OP_COMM_IDUP) ||
           (operation >= OP_FILE_READ && operation <= OP_FILE_WRITE_ORDERED_END);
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
