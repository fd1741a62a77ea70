#include "model/mpi_facts.h"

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

bool trace_states_requests(const struct trace *trace)
{
    return trace->mpi->states_requests;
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

static struct request_row stored_request(const struct mpi_facts *facts, uint32_t link,
                                         enum side side)
{
    const struct request_columns *columns = &facts->requests[side];
    const struct table *stated = &facts->stated_requests[side];
    if (link < columns->flags.count && columns->flags.at[link] != 0)
        return (struct request_row){columns->other_call.at[link], columns->flags.at[link]};
    if (link >= stated->count)
        return (struct request_row){NO_STATE, 0};
    return (struct request_row){
        {(uint32_t)table_get(stated, link, 0), (uint32_t)table_get(stated, link, 1)},
        (uint32_t)table_get(stated, link, 2)};
}

bool trace_stated_request(const struct trace *trace, uint32_t link, enum side side,
                          struct request *request)
{
    if ((stored_request(trace->mpi, link, side).flags & (REQUEST_KNOWN | REQUEST_GUESSED)) !=
        REQUEST_KNOWN)
        return false;
    *request = mpi_message_request(trace, trace->mpi, link, side);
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

const char *trace_stated_caveat(const struct trace *trace, size_t index)
{
    return index < trace->mpi->stated_caveats.count ? trace->mpi->stated_caveats.at[index] : NULL;
}

const struct mpi_facts *trace_mpi_facts(const struct trace *trace, struct progress progress)
{
    struct mpi_facts *facts = trace->mpi;
    for (; facts->next_step && *facts->next_step; facts->next_step++) {
        if (!progress_report(progress,
                             (struct progress_update){.work = "Pairing calls", .fraction = -1}))
            return NULL;
        (*facts->next_step)(trace, facts);
    }
    return facts;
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

struct request mpi_message_request(const struct trace *trace, const struct mpi_facts *facts,
                                   uint32_t link, enum side side)
{
    struct state_ref state =
        link_half_in(table_block(&trace->links, link / BLOCK_ROWS), link % BLOCK_ROWS, side).state;
    struct request_row row = stored_request(facts, link, side);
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

uint32_t mpi_collective_count(const struct mpi_facts *facts)
{
    return (uint32_t)facts->collectives.count;
}

struct collective mpi_collective(const struct mpi_facts *facts, uint32_t id)
{
    return facts->collectives.at[id];
}

struct request mpi_collective_member(const struct mpi_facts *facts, uint32_t member)
{
    return facts->members.at[member];
}

uint32_t mpi_probe_count(const struct mpi_facts *facts)
{
    return (uint32_t)facts->probes.count;
}

struct probe mpi_probe(const struct mpi_facts *facts, uint32_t id)
{
    return facts->probes.at[id];
}

static size_t first_long_call_from(const struct mpi_facts *facts, uint32_t container)
{
    size_t low = 0;
    for (size_t high = facts->long_calls.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (facts->long_calls.at[middle].container < container)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct index_range mpi_long_calls_of(const struct mpi_facts *facts, uint32_t container)
{
    return (struct index_range){first_long_call_from(facts, container),
                                first_long_call_from(facts, container + 1)};
}

struct long_call mpi_long_call(const struct mpi_facts *facts, size_t id)
{
    return facts->long_calls.at[id];
}

struct span mpi_call_span(const struct trace *trace, const struct mpi_facts *facts,
                          struct state_ref call)
{
    uint32_t id = facts->long_call_of.used > 0
                      ? pair_map_get(&facts->long_call_of, call.level, call.index)
                      : NO_ID;
    return id == NO_ID ? trace_state_span(trace, call) : facts->long_calls.at[id].span;
}

void mpi_facts_free(struct mpi_facts *facts)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        table_clear(&facts->stated_requests[side]);
        ARRAY_FREE(facts->requests[side].other_call);
        ARRAY_FREE(facts->requests[side].flags);
    }
    ARRAY_EACH (caveat, facts->caveats)
        free(*caveat);
    ARRAY_FREE(facts->caveats);
    ARRAY_FREE(facts->stated_caveats);
    ARRAY_FREE(facts->sites);
    ARRAY_FREE(facts->communicators);
    ARRAY_FREE(facts->communicator_members);
    ARRAY_FREE(facts->details);
    ARRAY_FREE(facts->stated_collective_requests);
    ARRAY_FREE(facts->collectives);
    ARRAY_FREE(facts->members);
    ARRAY_FREE(facts->probes);
    ARRAY_FREE(facts->long_calls);
    pair_map_free(&facts->long_call_of);
    ARRAY_FREE(facts->iterations.edges);
    free(facts->iterations.row_of);
    ARRAY_FREE(facts->rank_lanes);
    free(facts);
}
