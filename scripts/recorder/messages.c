/* The calls that send, receive and probe. */
#include "wrappers.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */

#define ENVELOPE int count, MPI_Datatype type, int peer, int tag, MPI_Comm communicator
#define ENVELOPE_VALUES count, type, peer, tag, communicator

static void record_send(ENVELOPE)
{
    if (peer != MPI_PROC_NULL)
        EVENT(MpiSend, (uint32_t)peer, archive_communicator(communicator), (uint32_t)tag,
              bytes_of(count, type));
}

#define BLOCKING_SEND(name)                                                                        \
    int MPI_##name(const void *data, ENVELOPE)                                                     \
    {                                                                                              \
        RECORD_CALL();                                                                             \
        record_send(ENVELOPE_VALUES);                                                              \
        return PMPI_##name(data, ENVELOPE_VALUES);                                                 \
    }

BLOCKING_SEND(Send)
BLOCKING_SEND(Ssend)
BLOCKING_SEND(Bsend)
BLOCKING_SEND(Rsend)

static struct open_request request_for(enum request_kind kind, bool is_persistent, ENVELOPE)
{
    struct open_request request = {.kind = kind,
                                   .is_persistent = is_persistent,
                                   .bytes = bytes_of(count, type),
                                   .communicator = archive_communicator(communicator),
                                   .tag = (uint32_t)tag,
                                   .peer = peer};
    if (!is_persistent)
        request_start(&request);
    return request;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a qualifier cannot be parenthesised */
#define POST(name, constness, kind, is_persistent)                                                 \
    int MPI_##name(constness void *data, ENVELOPE, MPI_Request *handle)                            \
    {                                                                                              \
        RECORD_CALL();                                                                             \
        struct open_request request = request_for(kind, is_persistent, ENVELOPE_VALUES);           \
        int result = PMPI_##name(data, ENVELOPE_VALUES, handle);                                   \
        request.handle = *handle;                                                                  \
        request_add(request);                                                                      \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

POST(Isend, const, SENDS, false)
POST(Issend, const, SENDS, false)
POST(Send_init, const, SENDS, true)
POST(Irecv, , RECEIVES, false)
POST(Recv_init, , RECEIVES, true)

int MPI_Recv(void *data, ENVELOPE, MPI_Status *status)
{
    RECORD_CALL();
    MPI_Status own;
    status = status == MPI_STATUS_IGNORE ? &own : status;
    int result = PMPI_Recv(data, ENVELOPE_VALUES, status);
    if (peer != MPI_PROC_NULL)
        record_receive(status, archive_communicator(communicator));
    return result;
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *data, ENVELOPE, MPI_Status *status)
{
    RECORD_CALL();
    MPI_Status own;
    status = status == MPI_STATUS_IGNORE ? &own : status;
    record_send(out_count, out_type, to, out_tag, communicator);
    int result =
        PMPI_Sendrecv(out, out_count, out_type, to, out_tag, data, ENVELOPE_VALUES, status);
    if (peer != MPI_PROC_NULL)
        record_receive(status, archive_communicator(communicator));
    return result;
}

int MPI_Probe(int peer, int tag, MPI_Comm communicator, MPI_Status *status)
{
    RECORD_CALL();
    return PMPI_Probe(peer, tag, communicator, status);
}

int MPI_Iprobe(int peer, int tag, MPI_Comm communicator, int *is_there, MPI_Status *status)
{
    RECORD_CALL();
    return PMPI_Iprobe(peer, tag, communicator, is_there, status);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
