#include "import/replay/script/verbs.h"

#include "base/array.h"

const struct verb verbs[] = {
    {"compute", "computing", ACTION_COMPUTE, 0},
    {"send", "PMPI_Send", ACTION_SEND, 0},
    {"recv", "PMPI_Recv", ACTION_RECEIVE, 0},
    {"isend", "PMPI_Isend", ACTION_SEND, NONBLOCKING},
    {"irecv", "PMPI_Irecv", ACTION_RECEIVE, NONBLOCKING},
    {"ssend", "PMPI_Ssend", ACTION_SEND, NEVER_DETACHED},
    {"issend", "PMPI_Issend", ACTION_SEND, NONBLOCKING | NEVER_DETACHED},
    {"bsend", "PMPI_Bsend", ACTION_SEND, ALWAYS_DETACHED},
    {"ibsend", "PMPI_Ibsend", ACTION_SEND, NONBLOCKING | ALWAYS_DETACHED},
    {"sendrecv", "PMPI_Sendrecv", ACTION_SENDRECV, 0},
    {"wait", "PMPI_Wait", ACTION_WAIT, 0},
    {"test", "PMPI_Test", ACTION_TEST, 0},
    {"waitall", "PMPI_Waitall", ACTION_WAITALL, 0},
    {"waitany", "PMPI_Waitany", ACTION_WAITANY, 0},
    {"testall", "PMPI_Testall", ACTION_TEST_SEVERAL, 0},
    {"testany", "PMPI_Testany", ACTION_TEST_SEVERAL, 0},
    {"testsome", "PMPI_Testsome", ACTION_TEST_SEVERAL, 0},
    {"start", "PMPI_Start", ACTION_START, 0},
    {"startall", "PMPI_Startall", ACTION_START, 0},
    {"init", "PMPI_Init", ACTION_INIT, 0},
    {"finalize", "PMPI_Finalize", ACTION_FINALIZE, 0},
    {"comm_size", "PMPI_Comm_size", ACTION_COMM_SIZE, 0},
    {"comm_split", "PMPI_Comm_split", ACTION_NOTHING, 0},
    {"comm_dup", "PMPI_Comm_dup", ACTION_NOTHING, 0},
    {"location", "location", ACTION_LOCATION, 0},
    {"sleep", "sleeping", ACTION_SLEEP, 0},
    {"barrier", "PMPI_Barrier", ACTION_BARRIER, 0},
    {"ibarrier", "PMPI_Ibarrier", ACTION_BARRIER, NONBLOCKING},
    {"bcast", "PMPI_Bcast", ACTION_BCAST, 0},
    {"ibcast", "PMPI_Ibcast", ACTION_BCAST, NONBLOCKING},
    {"reduce", "PMPI_Reduce", ACTION_REDUCE, 0},
    {"ireduce", "PMPI_Ireduce", ACTION_REDUCE, NONBLOCKING},
    {"allreduce", "PMPI_Allreduce", ACTION_ALLREDUCE, 0},
    {"iallreduce", "PMPI_Iallreduce", ACTION_ALLREDUCE, NONBLOCKING},
    {"scan", "PMPI_Scan", ACTION_SCAN, 0},
    {"iscan", "PMPI_Iscan", ACTION_SCAN, NONBLOCKING},
    {"exscan", "PMPI_Exscan", ACTION_EXSCAN, 0},
    {"iexscan", "PMPI_Iexscan", ACTION_EXSCAN, NONBLOCKING},
    {"alltoall", "PMPI_Alltoall", ACTION_ALLTOALL, 0},
    {"ialltoall", "PMPI_Ialltoall", ACTION_ALLTOALL, NONBLOCKING},
    {"allgather", "PMPI_Allgather", ACTION_ALLGATHER, 0},
    {"iallgather", "PMPI_Iallgather", ACTION_ALLGATHER, NONBLOCKING},
    {"gather", "PMPI_Gather", ACTION_GATHER, 0},
    {"igather", "PMPI_Igather", ACTION_GATHER, NONBLOCKING},
    {"scatter", "PMPI_Scatter", ACTION_SCATTER, 0},
    {"iscatter", "PMPI_Iscatter", ACTION_SCATTER, NONBLOCKING},
    {"gatherv", "PMPI_Gatherv", ACTION_GATHERV, 0},
    {"igatherv", "PMPI_Igatherv", ACTION_GATHERV, NONBLOCKING},
    {"scatterv", "PMPI_Scatterv", ACTION_SCATTERV, 0},
    {"iscatterv", "PMPI_Iscatterv", ACTION_SCATTERV, NONBLOCKING},
    {"allgatherv", "PMPI_Allgatherv", ACTION_ALLGATHERV, 0},
    {"iallgatherv", "PMPI_Iallgatherv", ACTION_ALLGATHERV, NONBLOCKING},
    {"alltoallv", "PMPI_Alltoallv", ACTION_ALLTOALLV, 0},
    {"ialltoallv", "PMPI_Ialltoallv", ACTION_ALLTOALLV, NONBLOCKING},
    {"reducescatter", "PMPI_Reduce_scatter", ACTION_REDUCE_SCATTER, 0},
    {"ireducescatter", "PMPI_Ireduce_scatter", ACTION_REDUCE_SCATTER, NONBLOCKING},
};

const size_t verb_count = COUNT_OF(verbs);

const struct verb *verb_find(struct slice name)
{
    for (size_t i = 0; i < verb_count; i++)
        if (slice_is(name, verbs[i].name))
            return &verbs[i];
    return NULL;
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
