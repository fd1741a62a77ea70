/* What importers state about MPI calls. */

#include "model/build/builder_internal.h"

#include <assert.h>

static uint32_t name_id(struct builder *builder, struct slice text)
{
    return intern_find(&builder->trace->names, slice_of(builder_name(builder, text)));
}

uint32_t builder_add_site(struct builder *builder, struct slice file, uint32_t line)
{
    struct stated_site site = {.file = name_id(builder, file), .line = line};
    uint32_t id = intern_add(&builder->sites, (struct slice){(const char *)&site, sizeof site});
    if (id == builder->trace->mpi->sites.count)
        ARRAY_PUSH(builder->trace->mpi->sites, site);
    return id;
}

void builder_add_sampled_line(struct builder *builder, struct sampled_line line)
{
    ARRAY_PUSH(builder->trace->mpi->sampled_lines, line);
}

void builder_add_source_hash(struct builder *builder, struct slice file, uint64_t hash)
{
    struct source_hash source = {name_id(builder, file), hash};
    ARRAY_PUSH(builder->trace->mpi->source_hashes, source);
}

uint32_t builder_add_communicator(struct builder *builder, struct slice name, const int32_t *ranks,
                                  uint32_t count)
{
    struct mpi_records *mpi = builder->trace->mpi;
    ARRAY_PUSH(mpi->communicators,
               (struct communicator){.name = name_id(builder, name),
                                     .first_member = (uint32_t)mpi->communicator_members.count,
                                     .member_count = count});
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(mpi->communicator_members, ranks[i]);
    return (uint32_t)mpi->communicators.count - 1;
}

void builder_split_communicator(struct builder *builder, uint32_t communicator,
                                uint32_t first_group)
{
    struct communicator *split = &builder->trace->mpi->communicators.at[communicator];
    split->first_group = first_group < split->member_count ? first_group : 0;
}

uint32_t builder_add_call_details(struct builder *builder, struct call_details details)
{
    struct mpi_records *mpi = builder->trace->mpi;
    assert(details.site == NO_ID || details.site < mpi->sites.count);
    assert(details.communicator >= SEVERAL_COMMUNICATORS ||
           details.communicator < mpi->communicators.count);
    uint32_t *recent = &builder->recent_details[(details.site + details.communicator +
                                                 (uint64_t)details.bytes[SEND] / 8) %
                                                RECENT_DETAILS];
    if (*recent < mpi->details.count &&
        memcmp(&mpi->details.at[*recent], &details, sizeof details) == 0)
        return *recent;
    *recent = intern_add(&builder->details, (struct slice){(const char *)&details, sizeof details});
    if (*recent == mpi->details.count)
        ARRAY_PUSH(mpi->details, details);
    return *recent;
}

static struct state_row *edit_call(struct builder *builder, struct state_ref call)
{
    return table_edit(&builder->trace->levels.at[call.level].states, call.index);
}

void builder_set_call_details(struct builder *builder, struct state_ref call, uint32_t details)
{
    if (state_exists(call))
        edit_call(builder, call)->details = details;
}

void builder_set_call_line(struct builder *builder, struct state_ref call, uint32_t line)
{
    if (state_exists(call)) {
        edit_call(builder, call)->line = line;
        builder->trace->levels.at[call.level].has_lines = true;
    }
}

static uint32_t with_communicator(struct builder *b, struct details_change change)
{
    struct call_details details =
        change.before == NO_ID ? NO_CALL_DETAILS : b->trace->mpi->details.at[change.before];
    bool is_first = details.communicator == NO_ID || details.communicator == change.communicator;
    details.communicator = is_first ? change.communicator : SEVERAL_COMMUNICATORS;
    details.root = change.root;
    return builder_add_call_details(b, details);
}

void builder_add_call_communicator(struct builder *builder, struct state_ref call,
                                   uint32_t communicator, int32_t root)
{
    if (!state_exists(call) || (communicator == NO_ID && root == NO_RANK))
        return;
    const struct table *states = &builder->trace->levels.at[call.level].states;
    uint32_t before = (uint32_t)table_get(states, call.index, STATE_DETAILS);
    struct details_change *recent =
        &builder->recent_changes[(before + 7 * communicator) % RECENT_CHANGES];
    if (!recent->is_known || recent->before != before || recent->communicator != communicator ||
        recent->root != root) {
        *recent = (struct details_change){before, communicator, root, .is_known = true};
        recent->after = with_communicator(builder, *recent);
    }
    if (recent->after != before)
        edit_call(builder, call)->details = recent->after;
}

void builder_set_collective_sizes(struct builder *builder, struct state_ref call, int64_t sent,
                                  int64_t received)
{
    if (!state_exists(call))
        return;
    struct call_details details = stored_call_details(builder->trace, call);
    details.has_sizes = true;
    details.bytes[SEND] = sent;
    details.bytes[RECEIVE] = received;
    builder_set_call_details(builder, call, builder_add_call_details(builder, details));
}

void builder_set_call_peer(struct builder *builder, struct state_ref call, struct call_peer peer)
{
    if (!state_exists(call))
        return;
    struct call_details details = stored_call_details(builder->trace, call);
    details.peer = peer;
    builder_set_call_details(builder, call, builder_add_call_details(builder, details));
}

uint32_t builder_communicator_size(const struct builder *builder, uint32_t communicator)
{
    return trace_communicator(builder->trace, communicator).member_count;
}

const char *builder_communicator_name(const struct builder *builder, uint32_t communicator)
{
    return trace_communicator_name(builder->trace, communicator);
}

void builder_add_caveat(struct builder *builder, struct slice sentence)
{
    ARRAY_PUSH(builder->trace->mpi->stated_caveats, builder_name(builder, sentence));
}

struct state_ref builder_current_call(const struct builder *builder, struct record record)
{
    return build_current_call(builder, record.container, record.at);
}

void builder_guess_send_requests(struct builder *builder)
{
    builder->trace->mpi->lacks_send_requests = true;
}

void builder_guess_no_requests(struct builder *builder)
{
    builder->trace->mpi->has_request_records = true;
}

void builder_state_request(struct builder *builder, uint32_t link, enum side side,
                           struct request request)
{
    struct mpi_records *mpi = builder->trace->mpi;
    builder_guess_no_requests(builder);
    assert(link < builder->trace->links.count && !request.guessed);
    struct table *stated = &mpi->stated_requests[side];
    while (stated->count <= link)
        *TABLE_APPEND(stated, struct request_row) = (struct request_row){NO_STATE, 0};
    *(struct request_row *)table_edit(stated, link) = request_to_row(request, side);
    mpi->has_unknown_protocols |= request.unknown_protocol;
}

void builder_state_collective_request(struct builder *builder, struct request request)
{
    builder_guess_no_requests(builder);
    ARRAY_PUSH(builder->trace->mpi->stated_collective_requests, request);
}
