/* Turns the arguments of MPI calls into records. An argument that MPI ignores is never looked at.
 */
#pragma once

#include "record/thread.h"

#include <mpi.h>

/* Handles are numbers in MPICH, and pointers in Open MPI. */
#define HANDLE(handle) ((int64_t)(intptr_t)(handle))

static inline void note_request(struct thread *t, enum record_kind kind, int64_t request)
{
    stream_put(&t->calls, kind, &(int64_t){advance(&t->last_request, request)}, 1);
}

/* messages.c */

int64_t bytes_of(int64_t count, MPI_Datatype type);
void note_send(struct thread *t, MPI_Comm comm, int dest, int tag, int64_t bytes);
void note_receive(struct thread *t, MPI_Comm comm, int source, int tag);
void note_status(struct thread *t, const MPI_Status *status);
void note_match(struct thread *t, MPI_Message message, const MPI_Status *status);
void note_starts(struct thread *t, int count, const MPI_Request *requests);
void note_cancel(void);

/* What a Wait or a Test was given. MPI overwrites the handles that it completes. */
struct awaited {
    const MPI_Request *requests;
    int count;
};

/* Replaces ignored statuses by our own. */
struct awaited save_requests(struct thread *t, int count, const MPI_Request *requests,
                             MPI_Status **statuses, bool is_ignored);

/* A call that needs only some of its requests lists the first few. */
void note_awaited(struct thread *t, struct awaited awaited, bool needs_all);
bool awaits_any(struct awaited awaited);

/* For a call that has listed all its requests. */
void note_all_done(struct thread *t, struct awaited awaited, const MPI_Status *statuses);

/* `indexes` is NULL for the first `count` requests. */
void note_done(struct thread *t, struct awaited awaited, int count, const int *indexes,
               const MPI_Status *statuses);

/* collectives.c */

/* What a member of a collective exchanges with each peer. */
struct amount {
    int64_t count;
    const void *counts; /* by peer, or NULL */
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types; /* by peer, or NULL */
};

#define EACH(elements, datatype) ((struct amount){.count = (elements), .type = (datatype)})
#define COUNTS(list, datatype)                                                                     \
    ((struct amount){.counts = (list), .count_size = sizeof *(list), .type = (datatype)})
#define TYPED(list, datatypes)                                                                     \
    ((struct amount){.counts = (list), .count_size = sizeof *(list), .types = (datatypes)})

enum pattern {
    ALL_TO_ALL,
    ALL_GATHER,
    FROM_ROOT,
    TO_ROOT,
    REDUCE_SCATTER,
    SCAN,
    EXCLUSIVE_SCAN,
    NEIGHBOURS
};

struct exchange {
    enum pattern pattern;
    MPI_Comm comm;
    int root;
    bool is_in_place;
    struct amount sent, received;
};

void note_exchange(struct thread *t, const struct exchange *exchange);

/* A collective without data, on a communicator, a window or a file. */
void note_meeting(struct thread *t, int64_t handle);

/* handles.c */

void note_communicator(struct thread *t, MPI_Comm made, MPI_Comm parent);
void note_duplicate(struct thread *t, int64_t made, MPI_Comm parent, enum handle_kind kind);
void note_epoch(struct thread *t, MPI_Win win, MPI_Group group);

/* `kind` is RECORD_TARGET, RECORD_PUT or RECORD_GET. */
void note_access(struct thread *t, enum record_kind kind, MPI_Win win, int target, int64_t amount);
void note_all_targets(struct thread *t, MPI_Win win);
