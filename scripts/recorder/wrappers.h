/* What the wrappers share. */
#pragma once

#include "archive.h"

/* Writes an event for now. */
#define EVENT(kind, ...) OTF2_EvtWriter_##kind(archive_events, NULL, archive_now(), __VA_ARGS__)

static inline uint32_t enter_call(const char *name)
{
    uint32_t region = archive_region(name, NULL, 0);
    EVENT(Enter, region);
    return region;
}

static inline void leave_call(const uint32_t *region)
{
    EVENT(Leave, *region);
}

/* Put it first in a wrapper. */
#define RECORD_CALL()                                                                              \
    const uint32_t call_region __attribute__((cleanup(leave_call), unused)) = enter_call(__func__)

enum request_kind { SENDS, RECEIVES, IS_COLLECTIVE };

struct open_request {
    MPI_Request handle;
    enum request_kind kind;
    bool is_persistent, is_active;
    uint64_t id, bytes;
    uint32_t communicator, tag;
    int peer; /* of a collective, its root */
    OTF2_CollectiveOp operation;
};

void request_add(struct open_request request);

/* Call it before MPI makes the request, since its handle is known only afterwards. */
void request_start(struct open_request *request);
void record_receive(const MPI_Status *status, uint32_t communicator);

static inline uint64_t bytes_of(int count, MPI_Datatype type)
{
    int size = 0;
    PMPI_Type_size(type, &size);
    return (uint64_t)count * (uint64_t)size;
}
