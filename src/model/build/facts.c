/* MPI facts, as importers state them and as the inference guesses them. */
#include "model/build/facts.h"

#include "model/build/builder_internal.h"
#include "model/build/half_queue.h"

#include <assert.h>

uint32_t builder_add_site(struct builder *builder, struct slice file, uint32_t line)
{
    struct stated_site site = {
        .file = intern_find(&builder->trace->names, slice_of(builder_name(builder, file))),
        .line = line};
    uint32_t id = intern_add(&builder->sites, (struct slice){(const char *)&site, sizeof site});
    if (id == builder->trace->mpi->sites.count)
        ARRAY_PUSH(builder->trace->mpi->sites, site);
    return id;
}

uint32_t builder_add_communicator(struct builder *builder, struct slice name, const int32_t *ranks,
                                  uint32_t count)
{
    struct mpi_facts *facts = builder->trace->mpi;
    ARRAY_PUSH(facts->communicators,
               (struct communicator){.name = intern_find(&builder->trace->names,
                                                         slice_of(builder_name(builder, name))),
                                     .first_member = (uint32_t)facts->communicator_members.count,
                                     .member_count = count});
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(facts->communicator_members, ranks[i]);
    return (uint32_t)facts->communicators.count - 1;
}

void builder_split_communicator(struct builder *builder, uint32_t communicator,
                                uint32_t first_group)
{
    struct communicator *split = &builder->trace->mpi->communicators.at[communicator];
    split->first_group = first_group < split->member_count ? first_group : 0;
}

uint32_t builder_add_call_details(struct builder *builder, struct call_details details)
{
    struct mpi_facts *facts = builder->trace->mpi;
    assert(details.site == NO_ID || details.site < facts->sites.count);
    assert(details.communicator >= SEVERAL_COMMUNICATORS ||
           details.communicator < facts->communicators.count);
    uint32_t *recent =
        &builder->recent_details[(details.site + details.communicator) % RECENT_DETAILS];
    if (*recent < facts->details.count &&
        memcmp(&facts->details.at[*recent], &details, sizeof details) == 0)
        return *recent;
    *recent = intern_add(&builder->details, (struct slice){(const char *)&details, sizeof details});
    if (*recent == facts->details.count)
        ARRAY_PUSH(facts->details, details);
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

void builder_add_call_communicator(struct builder *builder, struct state_ref call,
                                   uint32_t communicator, int32_t root)
{
    if (!state_exists(call) || (communicator == NO_ID && root == NO_RANK))
        return;
    struct call_details details = stored_call_details(builder->trace, call);
    if (details.communicator == communicator && details.root == root)
        return;
    bool is_first = details.communicator == NO_ID || details.communicator == communicator;
    details.communicator = is_first ? communicator : SEVERAL_COMMUNICATORS;
    details.root = root;
    builder_set_call_details(builder, call, builder_add_call_details(builder, details));
}

void builder_add_caveat(struct builder *builder, struct slice sentence)
{
    ARRAY_PUSH(builder->trace->mpi->stated_caveats, builder_name(builder, sentence));
}

struct state_ref builder_current_call(const struct builder *builder, struct record record)
{
    return build_current_call(builder, record.container, record.at);
}

void builder_guess_no_requests(struct builder *builder)
{
    builder->trace->mpi->states_requests = true;
}

void builder_state_request(struct builder *builder, uint32_t link, enum side side,
                           struct request request)
{
    struct mpi_facts *facts = builder->trace->mpi;
    builder_guess_no_requests(builder);
    half_queue_drain(builder->half_queue);
    assert(link < builder->trace->links.count && !request.guessed);
    struct table *stated = &facts->stated_requests[side];
    while (stated->count <= link)
        *TABLE_APPEND(stated, struct request_row) = (struct request_row){NO_STATE, 0};
    *(struct request_row *)table_edit(stated, link) = request_to_row(request, side);
    facts->has_unknown_protocols |= request.unknown_protocol;
}

void builder_state_collective_request(struct builder *builder, struct request request)
{
    builder_guess_no_requests(builder);
    ARRAY_PUSH(builder->trace->mpi->stated_collective_requests, request);
}

void builder_set_inference(struct builder *builder, inference_step *const *steps)
{
    builder->trace->mpi->steps = builder->trace->mpi->next_step = steps;
}

/* The calls stay unwritten where the flags are 0, so blocking messages take little memory. */
void facts_reserve_requests(struct mpi_facts *facts, enum side side, uint32_t links)
{
    struct request_columns *columns = &facts->requests[side];
    size_t known = columns->flags.count;
    if (links <= known)
        return;
    ARRAY_RESERVE(columns->other_call, links);
    memset(ARRAY_RESERVE(columns->flags, links) + known, 0, links - known);
    columns->other_call.count = columns->flags.count = links;
}

void facts_set_request(struct mpi_facts *facts, uint32_t link, enum side side,
                       struct request request)
{
    struct request_columns *columns = &facts->requests[side];
    assert(link < columns->flags.count);
    struct request_row row = request_to_row(request, side);
    columns->other_call.at[link] = row.other_call;
    columns->flags.at[link] = (uint8_t)row.flags;
}

void facts_begin_collective(struct mpi_facts *facts, struct collective collective)
{
    assert(operation_is_collective(collective.operation) && collective.member_count == 0);
    collective.first_member = (uint32_t)facts->members.count;
    collective.root = NO_ID;
    ARRAY_PUSH(facts->collectives, collective);
}

void facts_add_member(struct mpi_facts *facts, struct request request)
{
    ARRAY_PUSH(facts->members, request);
    ARRAY_LAST(facts->collectives).member_count++;
}

void facts_guess_member_completion(struct mpi_facts *facts, uint32_t member, struct state_ref call)
{
    assert(!state_exists(facts->members.at[member].completion));
    facts->members.at[member].completion = call;
    facts->members.at[member].guessed = true;
}

void facts_set_root(struct mpi_facts *facts, uint32_t collective, uint32_t root, bool guessed)
{
    assert(root < facts->collectives.at[collective].member_count);
    facts->collectives.at[collective].root = root;
    facts->collectives.at[collective].root_guessed = guessed;
}

void facts_add_probe(struct mpi_facts *facts, struct probe probe)
{
    ARRAY_PUSH(facts->probes, probe);
}

void facts_add_long_call(struct mpi_facts *facts, struct long_call call)
{
    if (state_exists(call.last))
        *pair_map_at(&facts->long_call_of, call.last.level, call.last.index) =
            (uint32_t)facts->long_calls.count;
    ARRAY_PUSH(facts->long_calls, call);
}
