#include "import/replay/script/verbs.h"

#include "base/array.h"

const struct verb verbs[] = {
    {"compute", "computing", OP_COMPUTE, 0},
    {"send", "PMPI_Send", OP_SEND, 0},
    {"recv", "PMPI_Recv", OP_RECEIVE, 0},
    {"isend", "PMPI_Isend", OP_SEND, NONBLOCKING},
    {"irecv", "PMPI_Irecv", OP_RECEIVE, NONBLOCKING},
    {"ssend", "PMPI_Ssend", OP_SEND, NEVER_DETACHED},
    {"issend", "PMPI_Issend", OP_SEND, NONBLOCKING | NEVER_DETACHED},
    {"bsend", "PMPI_Bsend", OP_SEND, ALWAYS_DETACHED},
    {"ibsend", "PMPI_Ibsend", OP_SEND, NONBLOCKING | ALWAYS_DETACHED},
    {"sendrecv", "PMPI_Sendrecv", OP_SENDRECV, 0},
    {"wait", "PMPI_Wait", OP_WAIT, 0},
    {"test", "PMPI_Test", OP_TEST, 0},
    {"waitall", "PMPI_Waitall", OP_WAITALL, 0},
    {"waitany", "PMPI_Waitany", OP_WAITANY, 0},
    {"testall", "PMPI_Testall", OP_TEST_SEVERAL, 0},
    {"testany", "PMPI_Testany", OP_TEST_SEVERAL, 0},
    {"testsome", "PMPI_Testsome", OP_TEST_SEVERAL, 0},
    {"start", "PMPI_Start", OP_START, 0},
    {"startall", "PMPI_Startall", OP_START, 0},
    {"init", "PMPI_Init", OP_INIT, 0},
    {"finalize", "PMPI_Finalize", OP_FINALIZE, 0},
    {"comm_size", "PMPI_Comm_size", OP_COMM_SIZE, 0},
    {"comm_split", "PMPI_Comm_split", OP_NOTHING, 0},
    {"comm_dup", "PMPI_Comm_dup", OP_NOTHING, 0},
    {"location", "location", OP_LOCATION, 0},
    {"sleep", "sleeping", OP_SLEEP, 0},
    {"barrier", "PMPI_Barrier", OP_BARRIER, 0},
    {"ibarrier", "PMPI_Ibarrier", OP_BARRIER, NONBLOCKING},
    {"bcast", "PMPI_Bcast", OP_BCAST, 0},
    {"ibcast", "PMPI_Ibcast", OP_BCAST, NONBLOCKING},
    {"reduce", "PMPI_Reduce", OP_REDUCE, 0},
    {"ireduce", "PMPI_Ireduce", OP_REDUCE, NONBLOCKING},
    {"allreduce", "PMPI_Allreduce", OP_ALLREDUCE, 0},
    {"iallreduce", "PMPI_Iallreduce", OP_ALLREDUCE, NONBLOCKING},
    {"scan", "PMPI_Scan", OP_SCAN, 0},
    {"iscan", "PMPI_Iscan", OP_SCAN, NONBLOCKING},
    {"exscan", "PMPI_Exscan", OP_EXSCAN, 0},
    {"iexscan", "PMPI_Iexscan", OP_EXSCAN, NONBLOCKING},
    {"alltoall", "PMPI_Alltoall", OP_ALLTOALL, 0},
    {"ialltoall", "PMPI_Ialltoall", OP_ALLTOALL, NONBLOCKING},
    {"allgather", "PMPI_Allgather", OP_ALLGATHER, 0},
    {"iallgather", "PMPI_Iallgather", OP_ALLGATHER, NONBLOCKING},
    {"gather", "PMPI_Gather", OP_GATHER, 0},
    {"igather", "PMPI_Igather", OP_GATHER, NONBLOCKING},
    {"scatter", "PMPI_Scatter", OP_SCATTER, 0},
    {"iscatter", "PMPI_Iscatter", OP_SCATTER, NONBLOCKING},
    {"gatherv", "PMPI_Gatherv", OP_GATHERV, 0},
    {"igatherv", "PMPI_Igatherv", OP_GATHERV, NONBLOCKING},
    {"scatterv", "PMPI_Scatterv", OP_SCATTERV, 0},
    {"iscatterv", "PMPI_Iscatterv", OP_SCATTERV, NONBLOCKING},
    {"allgatherv", "PMPI_Allgatherv", OP_ALLGATHERV, 0},
    {"iallgatherv", "PMPI_Iallgatherv", OP_ALLGATHERV, NONBLOCKING},
    {"alltoallv", "PMPI_Alltoallv", OP_ALLTOALLV, 0},
    {"ialltoallv", "PMPI_Ialltoallv", OP_ALLTOALLV, NONBLOCKING},
    {"reducescatter", "PMPI_Reduce_scatter", OP_REDUCE_SCATTER, 0},
    {"ireducescatter", "PMPI_Ireduce_scatter", OP_REDUCE_SCATTER, NONBLOCKING},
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
