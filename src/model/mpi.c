#include "model/mpi.h"

#include <assert.h>

struct call_details stored_call_details(const struct trace *trace, struct state_ref call)
{
    const struct level *level = trace_level(trace, call.level);
    uint32_t id = (uint32_t)table_get(&level->states, call.index, STATE_DETAILS);
    return id == NO_ID ? NO_CALL_DETAILS : trace->mpi->details.at[id];
}

struct call_details trace_call_details(const struct trace *trace, struct state_ref call)
{
    struct call_details details = stored_call_details(trace, call);
    if (details.communicator == SEVERAL_COMMUNICATORS)
        details.communicator = NO_ID;
    return details;
}

uint32_t trace_communicator_count(const struct trace *trace)
{
    return (uint32_t)trace->mpi->communicators.count;
}

uint32_t trace_site_count(const struct trace *trace)
{
    return (uint32_t)trace->mpi->sites.count;
}

struct stated_site trace_stated_site(const struct trace *trace, uint32_t site)
{
    assert(site < trace->mpi->sites.count);
    return trace->mpi->sites.at[site];
}

struct communicator trace_communicator(const struct trace *trace, uint32_t communicator)
{
    assert(communicator < trace->mpi->communicators.count);
    return trace->mpi->communicators.at[communicator];
}

int32_t trace_communicator_member(const struct trace *trace, uint32_t communicator, uint32_t index)
{
    struct communicator members = trace_communicator(trace, communicator);
    assert(index < members.member_count);
    return trace->mpi->communicator_members.at[members.first_member + index];
}

const char *trace_communicator_name(const struct trace *trace, uint32_t communicator)
{
    return communicator == NO_ID ? NULL
                                 : trace_name(trace, trace_communicator(trace, communicator).name);
}

bool trace_lacks_send_requests(const struct trace *trace)
{
    return trace->mpi->lacks_send_requests;
}

bool trace_has_end_keys(const struct trace *trace)
{
    return trace->mpi->has_end_keys;
}

bool trace_has_request_records(const struct trace *trace)
{
    return trace->mpi->has_request_records;
}

const struct row_layout request_layout = {.columns = 3,
                                          .row_size = sizeof(struct request_row),
                                          .offsets = {0, 4, 8, 12},
                                          .is_sealed_by_owner = true};

struct request_row request_to_row(struct request request, enum side side)
{
    return (struct request_row){side == SEND ? request.completion : request.post,
                                REQUEST_KNOWN | (request.guessed ? REQUEST_GUESSED : 0U) |
                                    (request.needs_receiver ? REQUEST_NEEDS_RECEIVER : 0U) |
                                    (request.unknown_protocol ? REQUEST_UNKNOWN_PROTOCOL : 0U)};
}

static struct request_row stored_request(const struct trace *trace, uint32_t link, enum side side)
{
    const struct table *stated = &trace->mpi->stated_requests[side];
    if (link >= stated->count)
        return (struct request_row){NO_STATE, 0};
    return (struct request_row){
        {(uint32_t)table_get(stated, link, 0), (uint32_t)table_get(stated, link, 1)},
        (uint32_t)table_get(stated, link, 2)};
}

bool trace_stated_request(const struct trace *trace, uint32_t link, enum side side,
                          struct request *request)
{
    struct request_row row = stored_request(trace, link, side);
    if ((row.flags & (REQUEST_KNOWN | REQUEST_GUESSED)) != REQUEST_KNOWN)
        return false;
    *request = request_from_row(trace, link, side, row);
    return true;
}

uint32_t trace_stated_collective_request_count(const struct trace *trace)
{
    return (uint32_t)trace->mpi->stated_collective_requests.count;
}

struct request trace_stated_collective_request(const struct trace *trace, uint32_t index)
{
    return trace->mpi->stated_collective_requests.at[index];
}

const struct sampled_line *trace_sampled_line(const struct trace *trace, size_t index)
{
    return index < trace->mpi->sampled_lines.count ? &trace->mpi->sampled_lines.at[index] : NULL;
}

const struct source_hash *trace_source_hash(const struct trace *trace, const char *file)
{
    ARRAY_EACH (each, trace->mpi->source_hashes)
        if (strcmp(trace_name(trace, each->file), file) == 0)
            return each;
    return NULL;
}

const char *trace_stated_caveat(const struct trace *trace, size_t index)
{
    return index < trace->mpi->stated_caveats.count ? trace->mpi->stated_caveats.at[index] : NULL;
}

static struct request send_request(struct state_ref call, enum operation operation)
{
    bool blocks = operation_is_blocking_send(operation);
    return (struct request){.post = call,
                            .completion = blocks ? call : NO_STATE,
                            .needs_receiver =
                                blocks && operations[operation].send_mode != SEND_BUFFERED};
}

static struct request receive_request(struct state_ref call, enum operation operation)
{
    return (struct request){.post = operation_completes_requests(operation) ? NO_STATE : call,
                            .completion = call};
}

struct request request_from_row(const struct trace *trace, uint32_t link, enum side side,
                                struct request_row row)
{
    struct state_ref state =
        link_half_in(table_block(&trace->links, link / BLOCK_ROWS), link % BLOCK_ROWS, side).state;
    unsigned flags = row.flags;
    if (flags & REQUEST_KNOWN) {
        struct state_ref call = state;
        if (state_exists(state) && trace_level(trace, state.level)->depth > 0)
            call = trace_call_around(trace, state);
        struct state_ref other = row.other_call;
        return (struct request){.post = side == SEND ? call : other,
                                .completion = side == SEND ? other : call,
                                .guessed = flags & REQUEST_GUESSED,
                                .needs_receiver = flags & REQUEST_NEEDS_RECEIVER,
                                .unknown_protocol = flags & REQUEST_UNKNOWN_PROTOCOL};
    }
    struct state_ref call = trace_call_around(trace, state);
    enum operation operation = trace_state_operation(trace, call);
    return side == SEND ? send_request(call, operation) : receive_request(call, operation);
}

struct request trace_request(const struct trace *trace, uint32_t link, enum side side)
{
    return request_from_row(trace, link, side, stored_request(trace, link, side));
}

void mpi_records_free(struct mpi_records *mpi)
{
    for (enum side side = SEND; side <= RECEIVE; side++)
        table_clear(&mpi->stated_requests[side]);
    ARRAY_FREE(mpi->stated_caveats);
    ARRAY_FREE(mpi->sites);
    ARRAY_FREE(mpi->sampled_lines);
    ARRAY_FREE(mpi->source_hashes);
    ARRAY_FREE(mpi->communicators);
    ARRAY_FREE(mpi->communicator_members);
    ARRAY_FREE(mpi->details);
    ARRAY_FREE(mpi->stated_collective_requests);
    memory_free(mpi);
}
