/* Point-to-point calls and requests. Nothing is looked up here: the reader follows the handles. */
#include "record/describe.h"

#include <string.h>

enum { MOST_LISTED = 16 };

static atomic_bool has_cancelled;

int64_t bytes_of(int64_t count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? (int64_t)((uint64_t)count * (uint64_t)size) : 0;
}

void note_send(struct thread *t, MPI_Comm comm, int dest, int tag, int64_t bytes)
{
    if (dest == MPI_PROC_NULL)
        return;
    int64_t handle = advance(&t->last_communicator, HANDLE(comm));
    PUT(&t->calls, SEND, handle, dest, tag, bytes);
}

void note_receive(struct thread *t, MPI_Comm comm, int source, int tag)
{
    if (source == MPI_PROC_NULL)
        return;
    int64_t handle = advance(&t->last_communicator, HANDLE(comm));
    PUT(&t->calls, RECEIVE, handle, source == MPI_ANY_SOURCE ? RECORDED_ANY : source,
        tag == MPI_ANY_TAG ? RECORDED_ANY : tag);
}

static int64_t size_in(const MPI_Status *status)
{
    int is_cancelled = 0;
    int bytes = 0;
    if (atomic_load_explicit(&has_cancelled, memory_order_relaxed))
        PMPI_Test_cancelled(status, &is_cancelled);
    if (is_cancelled)
        return RECORDED_CANCELLED;
    PMPI_Get_count(status, MPI_BYTE, &bytes);
    MPI_Count large = bytes;
    if (bytes == MPI_UNDEFINED)
        PMPI_Get_elements_x((MPI_Status[]){*status}, MPI_BYTE, &large);
    return large > 0 ? large : 0;
}

void note_status(struct thread *t, const MPI_Status *status)
{
    int64_t bytes = size_in(status);
    PUT(&t->calls, STATUS, status->MPI_SOURCE, status->MPI_TAG, bytes);
}

void note_match(struct thread *t, MPI_Message message, const MPI_Status *status)
{
    note_status(t, status);
    note_request(t, RECORD_MATCHED, HANDLE(message));
}

void note_starts(struct thread *t, int count, const MPI_Request *requests)
{
    for (int i = 0; requests && i < count; i++)
        note_request(t, RECORD_START, HANDLE(requests[i]));
}

void note_cancel(void)
{
    has_cancelled = true;
}

struct awaited save_requests(struct thread *t, int count, const MPI_Request *requests,
                             MPI_Status **statuses, bool is_ignored)
{
    size_t length = requests && count > 0 ? (size_t)count : 0;
    MPI_Request *saved = thread_scratch(t, 0, length * sizeof(MPI_Request));
    MPI_Status *own = is_ignored ? thread_scratch(t, 1, (length + 1) * sizeof *own) : *statuses;
    if (!saved || !own)
        return (struct awaited){0};
    for (size_t i = 0; i < length; i++)
        saved[i] = requests[i];
    *statuses = own;
    return (struct awaited){saved, (int)length};
}

void note_awaited(struct thread *t, struct awaited awaited, bool needs_all)
{
    for (int i = 0, listed = 0; i < awaited.count && (needs_all || listed < MOST_LISTED); i++) {
        if (awaited.requests[i] != MPI_REQUEST_NULL) {
            note_request(t, RECORD_AWAIT, HANDLE(awaited.requests[i]));
            listed++;
        }
    }
}

bool awaits_any(struct awaited awaited)
{
    for (int i = 0; i < awaited.count; i++)
        if (awaited.requests[i] != MPI_REQUEST_NULL)
            return true;
    return false;
}

void note_all_done(struct thread *t, struct awaited awaited, const MPI_Status *statuses)
{
    for (int i = 0; i < awaited.count; i++) {
        if (awaited.requests[i] != MPI_REQUEST_NULL) {
            int64_t bytes = size_in(&statuses[i]);
            PUT(&t->calls, NEXT_DONE, statuses[i].MPI_SOURCE, statuses[i].MPI_TAG, bytes);
        }
    }
}

void note_done(struct thread *t, struct awaited awaited, int count, const int *indexes,
               const MPI_Status *statuses)
{
    for (int i = 0; i < count; i++) {
        int index = indexes ? indexes[i] : i;
        if (index < 0 || index >= awaited.count || awaited.requests[index] == MPI_REQUEST_NULL)
            continue;
        int64_t bytes = size_in(&statuses[i]);
        int64_t handle = advance(&t->last_request, HANDLE(awaited.requests[index]));
        PUT(&t->calls, DONE, handle, statuses[i].MPI_SOURCE, statuses[i].MPI_TAG, bytes);
    }
}
