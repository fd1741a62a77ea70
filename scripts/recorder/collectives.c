/* Collectives, and the calls that make communicators, which Score-P writes as collectives too.
 * Their sizes are left at 0. */
#include "wrappers.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */

#define NO_ROOT (-1)
#define LIST(...) __VA_ARGS__

static void begin_collective(void)
{
    OTF2_EvtWriter_MpiCollectiveBegin(archive_events, NULL, archive_now());
}

static int end_collective(OTF2_CollectiveOp operation, MPI_Comm communicator, int root, int result)
{
    EVENT(MpiCollectiveEnd, operation, archive_communicator(communicator), (uint32_t)root, 0, 0);
    return result;
}

#define BLOCKING(name, kind, root, parameters, values)                                             \
    int MPI_##name(LIST parameters)                                                                \
    {                                                                                              \
        RECORD_CALL();                                                                             \
        begin_collective();                                                                        \
        return end_collective(OTF2_COLLECTIVE_OP_##kind, on, root, PMPI_##name values);            \
    }

#define BOTH(name, nonblocking_name, kind, root, parameters, values)                               \
    BLOCKING(name, kind, root, parameters, values)                                                 \
    int MPI_##nonblocking_name(LIST parameters, MPI_Request *handle)                               \
    {                                                                                              \
        RECORD_CALL();                                                                             \
        struct open_request request = {.communicator = archive_communicator(on),                   \
                                       .peer = (root),                                             \
                                       .operation = OTF2_COLLECTIVE_OP_##kind};                    \
        start_collective(&request);                                                                \
        int result = PMPI_##nonblocking_name(LIST values, handle);                                 \
        request.handle = *handle;                                                                  \
        request_add(request);                                                                      \
        return result;                                                                             \
    }

static void start_collective(struct open_request *request)
{
    request->kind = IS_COLLECTIVE;
    request_start(request);
}

// clang-format off
#define OUT const void *out, int out_count, MPI_Datatype out_type
#define OUT_V const void *out, const int *out_counts, const int *out_starts, MPI_Datatype out_type
#define IN void *in, int in_count, MPI_Datatype in_type
#define IN_V void *in, const int *in_counts, const int *in_starts, MPI_Datatype in_type
#define REDUCTION const void *out, void *in, int count, MPI_Datatype type, MPI_Op op
#define OUT_VALUES out, out_count, out_type
#define OUT_V_VALUES out, out_counts, out_starts, out_type
#define IN_VALUES in, in_count, in_type
#define IN_V_VALUES in, in_counts, in_starts, in_type
#define REDUCTION_VALUES out, in, count, type, op

BOTH(Barrier, Ibarrier, BARRIER, NO_ROOT, (MPI_Comm on), (on))
BOTH(Bcast, Ibcast, BCAST, root, (IN, int root, MPI_Comm on), (IN_VALUES, root, on))
BOTH(Reduce, Ireduce, REDUCE, root, (REDUCTION, int root, MPI_Comm on), (REDUCTION_VALUES, root, on))
BOTH(Allreduce, Iallreduce, ALLREDUCE, NO_ROOT, (REDUCTION, MPI_Comm on), (REDUCTION_VALUES, on))
BOTH(Scan, Iscan, SCAN, NO_ROOT, (REDUCTION, MPI_Comm on), (REDUCTION_VALUES, on))
BOTH(Gather, Igather, GATHER, root, (OUT, IN, int root, MPI_Comm on), (OUT_VALUES, IN_VALUES, root, on))
BOTH(Scatter, Iscatter, SCATTER, root, (OUT, IN, int root, MPI_Comm on), (OUT_VALUES, IN_VALUES, root, on))
BOTH(Allgather, Iallgather, ALLGATHER, NO_ROOT, (OUT, IN, MPI_Comm on), (OUT_VALUES, IN_VALUES, on))
BOTH(Alltoall, Ialltoall, ALLTOALL, NO_ROOT, (OUT, IN, MPI_Comm on), (OUT_VALUES, IN_VALUES, on))
BLOCKING(Gatherv, GATHERV, root, (OUT, IN_V, int root, MPI_Comm on), (OUT_VALUES, IN_V_VALUES, root, on))
BLOCKING(Scatterv, SCATTERV, root, (OUT_V, IN, int root, MPI_Comm on), (OUT_V_VALUES, IN_VALUES, root, on))
BLOCKING(Allgatherv, ALLGATHERV, NO_ROOT, (OUT, IN_V, MPI_Comm on), (OUT_VALUES, IN_V_VALUES, on))
BLOCKING(Alltoallv, ALLTOALLV, NO_ROOT, (OUT_V, IN_V, MPI_Comm on), (OUT_V_VALUES, IN_V_VALUES, on))
BLOCKING(Reduce_scatter, REDUCE_SCATTER, NO_ROOT,
         (const void *out, void *in, const int *counts, MPI_Datatype type, MPI_Op op, MPI_Comm on),
         (out, in, counts, type, op, on))
// clang-format on

#define MAKER(name, parameters, values)                                                            \
    int MPI_##name(LIST parameters, MPI_Comm *made)                                                \
    {                                                                                              \
        RECORD_CALL();                                                                             \
        begin_collective();                                                                        \
        int result = PMPI_##name(LIST values, made);                                               \
        archive_add_communicator(*made);                                                           \
        return end_collective(OTF2_COLLECTIVE_OP_CREATE_HANDLE, on, NO_ROOT, result);              \
    }

MAKER(Comm_dup, (MPI_Comm on), (on))
MAKER(Comm_split, (MPI_Comm on, int color, int key), (on, color, key))
MAKER(Comm_create, (MPI_Comm on, MPI_Group group), (on, group))
MAKER(Cart_create, (MPI_Comm on, int axes, const int *sizes, const int *wraps, int reorders),
      (on, axes, sizes, wraps, reorders))

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
