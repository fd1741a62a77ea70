/* The calls that start and end requests. */
#include "wrappers.h"

#include <stdlib.h>
#include <string.h>

/* MPICH gives one handle to all sends that are complete at once, so a handle can come twice. */
static struct open_request *requests;
static size_t request_count;
static uint64_t last_id;

void request_add(struct open_request request)
{
    requests = archive_grown(requests, request_count + 1, sizeof *requests);
    requests[request_count++] = request;
}

void request_start(struct open_request *request)
{
    request->id = request->id > 0 ? request->id : ++last_id;
    request->is_active = request->kind == IS_COLLECTIVE || request->peer != MPI_PROC_NULL;
    if (request->kind == IS_COLLECTIVE)
        EVENT(NonBlockingCollectiveRequest, request->id);
    else if (request->is_active && request->kind == SENDS)
        EVENT(MpiIsend, (uint32_t)request->peer, request->communicator, request->tag,
              request->bytes, request->id);
    else if (request->is_active)
        EVENT(MpiIrecvRequest, request->id);
}

static struct open_request *find_request(MPI_Request handle)
{
    for (size_t i = 0; i < request_count; i++)
        if (requests[i].handle == handle)
            return &requests[i];
    return NULL;
}

static void forget(struct open_request *request)
{
    memmove(request, request + 1, (size_t)(requests + --request_count - request) * sizeof *request);
}

static uint64_t received_bytes(const MPI_Status *status)
{
    int bytes = 0;
    PMPI_Get_count(status, MPI_BYTE, &bytes);
    return (uint64_t)bytes;
}

void record_receive(const MPI_Status *status, uint32_t communicator)
{
    if (status->MPI_SOURCE != MPI_PROC_NULL)
        EVENT(MpiRecv, (uint32_t)status->MPI_SOURCE, communicator, (uint32_t)status->MPI_TAG,
              received_bytes(status));
}

static void record_end(const struct open_request *request, const MPI_Status *status)
{
    int is_cancelled = 0;
    if (request->kind != IS_COLLECTIVE)
        PMPI_Test_cancelled(status, &is_cancelled);
    if (is_cancelled)
        EVENT(MpiRequestCancelled, request->id);
    else if (request->kind == SENDS)
        EVENT(MpiIsendComplete, request->id);
    else if (request->kind == RECEIVES)
        EVENT(MpiIrecv, (uint32_t)status->MPI_SOURCE, request->communicator,
              (uint32_t)status->MPI_TAG, received_bytes(status), request->id);
    else
        EVENT(NonBlockingCollectiveComplete, request->operation, request->communicator,
              (uint32_t)request->peer, 0, 0, request->id);
}

static void complete(MPI_Request handle, const MPI_Status *status)
{
    struct open_request *request = find_request(handle);
    if (request && request->is_active)
        record_end(request, status);
    if (request && request->is_persistent)
        request->is_active = false;
    else if (request)
        forget(request);
}

/* MPI overwrites the handles that it completes, and the program may not want the statuses. */
struct completion {
    MPI_Request *handles;
    MPI_Status *statuses;
};

static struct completion completion_begin(int count, const MPI_Request *handles)
{
    struct completion kept = {archive_grown(NULL, (size_t)count, sizeof(MPI_Request)),
                              archive_grown(NULL, (size_t)count, sizeof(MPI_Status))};
    for (int i = 0; i < count; i++) {
        kept.handles[i] = handles[i];
        memset(&kept.statuses[i], 0, sizeof(MPI_Status));
    }
    return kept;
}

/* `which` is NULL if the first `done` are those that ended. */
static int completion_end(struct completion kept, int done, const int *which, MPI_Status *wanted,
                          int result)
{
    for (int i = 0; done != MPI_UNDEFINED && i < done; i++) {
        if (!which || which[i] != MPI_UNDEFINED)
            complete(kept.handles[which ? which[i] : i], &kept.statuses[i]);
        /* NOLINTNEXTLINE(misc-redundant-expression): the two differ in some libraries */
        if (wanted != MPI_STATUS_IGNORE && wanted != MPI_STATUSES_IGNORE)
            wanted[i] = kept.statuses[i];
    }
    free(kept.handles);
    free(kept.statuses);
    return result;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    RECORD_CALL();
    struct completion kept = completion_begin(1, request);
    return completion_end(kept, 1, NULL, status, PMPI_Wait(request, kept.statuses));
}

int MPI_Waitall(int count, MPI_Request handles[], MPI_Status statuses[])
{
    RECORD_CALL();
    struct completion kept = completion_begin(count, handles);
    return completion_end(kept, count, NULL, statuses, PMPI_Waitall(count, handles, kept.statuses));
}

int MPI_Waitany(int count, MPI_Request handles[], int *index, MPI_Status *status)
{
    RECORD_CALL();
    struct completion kept = completion_begin(count, handles);
    return completion_end(kept, count > 0, index, status,
                          PMPI_Waitany(count, handles, index, kept.statuses));
}

int MPI_Waitsome(int count, MPI_Request handles[], int *done, int which[], MPI_Status statuses[])
{
    RECORD_CALL();
    struct completion kept = completion_begin(count, handles);
    int result = PMPI_Waitsome(count, handles, done, which, kept.statuses);
    return completion_end(kept, *done, which, statuses, result);
}

int MPI_Test(MPI_Request *request, int *is_done, MPI_Status *status)
{
    RECORD_CALL();
    struct completion kept = completion_begin(1, request);
    int result = PMPI_Test(request, is_done, kept.statuses);
    return completion_end(kept, *is_done != 0, NULL, status, result);
}

int MPI_Testall(int count, MPI_Request handles[], int *is_done, MPI_Status statuses[])
{
    RECORD_CALL();
    struct completion kept = completion_begin(count, handles);
    int result = PMPI_Testall(count, handles, is_done, kept.statuses);
    return completion_end(kept, *is_done ? count : 0, NULL, statuses, result);
}

int MPI_Testany(int count, MPI_Request handles[], int *index, int *is_done, MPI_Status *status)
{
    RECORD_CALL();
    struct completion kept = completion_begin(count, handles);
    int result = PMPI_Testany(count, handles, index, is_done, kept.statuses);
    return completion_end(kept, *is_done && count > 0, index, status, result);
}

static void start_persistent(MPI_Request handle)
{
    struct open_request *request = find_request(handle);
    if (request)
        request_start(request);
}

int MPI_Start(MPI_Request *request)
{
    RECORD_CALL();
    start_persistent(*request);
    return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request handles[])
{
    RECORD_CALL();
    for (int i = 0; i < count; i++)
        start_persistent(handles[i]);
    return PMPI_Startall(count, handles);
}

int MPI_Cancel(MPI_Request *request)
{
    RECORD_CALL();
    return PMPI_Cancel(request);
}

int MPI_Request_free(MPI_Request *handle)
{
    RECORD_CALL();
    struct open_request *request = find_request(*handle);
    if (request)
        forget(request);
    return PMPI_Request_free(handle);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
