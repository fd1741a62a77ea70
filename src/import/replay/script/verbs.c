#include "import/replay/script/verbs.h"

#include "base/array.h"

#include <assert.h>

const struct verb verbs[] = {
    {.name = "compute", .kind = ACTION_COMPUTE},
    {.name = "send", .kind = ACTION_SEND, .call = OP_SEND},
    {.name = "recv", .kind = ACTION_RECEIVE, .call = OP_RECV},
    {.name = "isend", .kind = ACTION_SEND, .call = OP_ISEND},
    {.name = "irecv", .kind = ACTION_RECEIVE, .call = OP_IRECV},
    {.name = "ssend", .kind = ACTION_SEND, .call = OP_SSEND},
    {.name = "issend", .kind = ACTION_SEND, .call = OP_ISSEND},
    {.name = "bsend", .kind = ACTION_SEND, .call = OP_BSEND},
    {.name = "ibsend", .kind = ACTION_SEND, .call = OP_IBSEND},
    {.name = "sendrecv", .kind = ACTION_SENDRECV, .call = OP_SENDRECV},
    {.name = "isendrecv", .kind = ACTION_SENDRECV, .call = OP_ISENDRECV},
    {.name = "isendrecv_replace", .kind = ACTION_SENDRECV, .call = OP_ISENDRECV_REPLACE},
    {.name = "wait", .kind = ACTION_WAIT, .call = OP_WAIT},
    {.name = "test", .kind = ACTION_TEST, .call = OP_TEST},
    {.name = "waitall", .kind = ACTION_WAITALL, .call = OP_WAITALL},
    {.name = "waitany", .kind = ACTION_WAITANY, .call = OP_WAITANY},
    {.name = "testall", .kind = ACTION_TEST_SEVERAL, .call = OP_TESTALL},
    {.name = "testany", .kind = ACTION_TEST_SEVERAL, .call = OP_TESTANY},
    {.name = "testsome", .kind = ACTION_TEST_SEVERAL, .call = OP_TESTSOME},
    {.name = "start", .kind = ACTION_START, .call = OP_START},
    {.name = "startall", .kind = ACTION_START, .call = OP_STARTALL},
    {.name = "init", .kind = ACTION_INIT, .call = OP_INIT},
    {.name = "finalize", .kind = ACTION_FINALIZE, .call = OP_FINALIZE},
    {.name = "comm_size", .kind = ACTION_COMM_SIZE, .call = OP_COMM_SIZE},
    {.name = "comm_split", .kind = ACTION_NOTHING, .call = OP_COMM_SPLIT},
    {.name = "comm_dup", .kind = ACTION_NOTHING, .call = OP_COMM_DUP},
    {.name = "location", .kind = ACTION_LOCATION},
    {.name = "sleep", .kind = ACTION_SLEEP},
    {.name = "barrier", .kind = ACTION_BARRIER, .call = OP_BARRIER},
    {.name = "ibarrier", .kind = ACTION_BARRIER, .call = OP_IBARRIER},
    {.name = "bcast", .kind = ACTION_BCAST, .call = OP_BCAST},
    {.name = "ibcast", .kind = ACTION_BCAST, .call = OP_IBCAST},
    {.name = "reduce", .kind = ACTION_REDUCE, .call = OP_REDUCE},
    {.name = "ireduce", .kind = ACTION_REDUCE, .call = OP_IREDUCE},
    {.name = "allreduce", .kind = ACTION_ALLREDUCE, .call = OP_ALLREDUCE},
    {.name = "iallreduce", .kind = ACTION_ALLREDUCE, .call = OP_IALLREDUCE},
    {.name = "scan", .kind = ACTION_SCAN, .call = OP_SCAN},
    {.name = "iscan", .kind = ACTION_SCAN, .call = OP_ISCAN},
    {.name = "exscan", .kind = ACTION_EXSCAN, .call = OP_EXSCAN},
    {.name = "iexscan", .kind = ACTION_EXSCAN, .call = OP_IEXSCAN},
    {.name = "alltoall", .kind = ACTION_ALLTOALL, .call = OP_ALLTOALL},
    {.name = "ialltoall", .kind = ACTION_ALLTOALL, .call = OP_IALLTOALL},
    {.name = "allgather", .kind = ACTION_ALLGATHER, .call = OP_ALLGATHER},
    {.name = "iallgather", .kind = ACTION_ALLGATHER, .call = OP_IALLGATHER},
    {.name = "gather", .kind = ACTION_GATHER, .call = OP_GATHER},
    {.name = "igather", .kind = ACTION_GATHER, .call = OP_IGATHER},
    {.name = "scatter", .kind = ACTION_SCATTER, .call = OP_SCATTER},
    {.name = "iscatter", .kind = ACTION_SCATTER, .call = OP_ISCATTER},
    {.name = "gatherv", .kind = ACTION_GATHERV, .call = OP_GATHERV},
    {.name = "igatherv", .kind = ACTION_GATHERV, .call = OP_IGATHERV},
    {.name = "scatterv", .kind = ACTION_SCATTERV, .call = OP_SCATTERV},
    {.name = "iscatterv", .kind = ACTION_SCATTERV, .call = OP_ISCATTERV},
    {.name = "allgatherv", .kind = ACTION_ALLGATHERV, .call = OP_ALLGATHERV},
    {.name = "iallgatherv", .kind = ACTION_ALLGATHERV, .call = OP_IALLGATHERV},
    {.name = "alltoallv", .kind = ACTION_ALLTOALLV, .call = OP_ALLTOALLV},
    {.name = "ialltoallv", .kind = ACTION_ALLTOALLV, .call = OP_IALLTOALLV},
    {.name = "reducescatter", .kind = ACTION_REDUCE_SCATTER, .call = OP_REDUCE_SCATTER},
    {.name = "ireducescatter", .kind = ACTION_REDUCE_SCATTER, .call = OP_IREDUCE_SCATTER},
};

const struct verb *verb_find(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (slice_is(name, verbs[i].name))
            return &verbs[i];
    return NULL;
}

const char *verb_name(const struct action *action)
{
    const struct verb *verb = verbs;
    while (verb->kind != action->kind || verb->call != action->call) {
        verb++;
        assert(verb < verbs + COUNT_OF(verbs));
    }
    return verb->name;
}

bool verb_is_spelled_the_old_way(struct slice name)
{
    static const char *const spellings[] = {"Isend",    "Irecv",     "waitAll",      "allReduce",
                                            "allToAll", "allToAllV", "allGather",    "allGatherV",
                                            "gatherV",  "scatterV",  "reduceScatter"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (slice_equals(name, slice_of(spellings[i])))
            return true;
    return false;
}
