/* What each call needs of other ranks. For now a dependency's `transfer` is all the time from its
 * later source to the end of the call. transfers.c then says how much of that the transfer took. */
#include "analysis/graph/graph_internal.h"

#include <math.h>

/* A send that is over in less than this part of the quickest like transfer did not wait for it. */
static const float least_of_transfer = 0.5F;

uint32_t graph_size_class(const struct trace *trace, const struct link *link)
{
    enum { CLASSES_IN_OCTAVE = 4, ALL_ALIKE_BYTES = 64 };
    int64_t bytes = trace_label(trace, link->half[SEND].label)->bytes;
    if (bytes < 0)
        return 0;
    uint64_t size = (uint64_t)MAX(bytes, ALL_ALIKE_BYTES);
    unsigned octave = 63 - (unsigned)__builtin_clzll(size);
    return octave * CLASSES_IN_OCTAVE + (uint32_t)(size >> (octave - 2)) % CLASSES_IN_OCTAVE;
}

static bool is_on_lane(const struct graph_builder *b, struct state_ref call)
{
    return state_exists(call) && b->slots[call.level];
}

/* An odd file can tie a message to a state that the walk through its lane's calls never came to.
 * That slot still holds its marks in place of a stage. */
static bool was_laid_out(struct graph_builder *b, struct state_ref call)
{
    return *graph_slot(b, call) < b->graph->stages.count;
}

struct source graph_source_at(struct graph_builder *b, struct state_ref call)
{
    if (!is_on_lane(b, call))
        return NO_SOURCE;
    return (struct source){!b->is_counting && was_laid_out(b, call) ? *graph_slot(b, call) : 0,
                           trace_state_span(b->trace, call).from};
}

static void mark(struct graph_builder *b, struct state_ref call, uint32_t marks)
{
    if (b->is_counting && is_on_lane(b, call))
        *graph_slot(b, call) |= marks;
}

static void fill_in(struct graph_builder *b, uint32_t stage, struct dependency dependency,
                    struct source source, struct source own)
{
    const struct stage *held = &b->graph->stages.at[stage];
    time_ns start = MAX(source.at, own.at);
    dependency.source = source.stage;
    dependency.own_source = own.stage;
    dependency.slack = (float)(start - source.at);
    dependency.own_slack = own.stage == NO_ID ? 0 : (float)(start - own.at);
    dependency.transfer = (float)MAX(held->span.to - start, 0);
    b->graph->dependencies.at[held->first_dependency + b->filled[stage]++] = dependency;
}

static void depend(struct graph_builder *b, struct state_ref call, struct dependency dependency,
                   struct source source, struct source own)
{
    if (source.stage == NO_ID || !is_on_lane(b, call))
        return;
    uint32_t *slot = graph_slot(b, call);
    if (b->is_counting)
        *slot = (*slot | CALL_IS_STAGE | (dependency.kind == ON_SENDER ? CALL_HAS_SENDER : 0)) + 1;
    else if (was_laid_out(b, call))
        fill_in(b, *slot + 1, dependency, source, own);
}

struct message_calls {
    struct request send, receive;
    struct source sent, posted;
    time_ns start; /* of the transfer, at the earliest */
};

/* False for what is no paired message between calls, or lies inside a collective. */
static bool find_calls(struct graph_builder *b, uint32_t id, const struct link *link,
                       struct message_calls *calls)
{
    if (!link_is_message(b->trace, link) || !link_is_paired(link))
        return false;
    calls->send = mpi_message_request(b->trace, b->facts, id, SEND);
    calls->receive = mpi_message_request(b->trace, b->facts, id, RECEIVE);
    calls->sent = graph_source_at(b, calls->send.post);
    calls->posted = graph_source_at(b, calls->receive.post);
    calls->start = MAX(calls->sent.at, calls->posted.at);
    return calls->sent.stage != NO_ID && state_exists(calls->receive.completion) &&
           !operation_is_collective(trace_state_operation(b->trace, calls->receive.completion));
}

static float time_until_end(const struct graph_builder *b, struct state_ref call, time_ns start)
{
    return (float)(trace_state_span(b->trace, call).to - start);
}

static float bound_of(const struct graph_builder *b, const struct message_calls *calls)
{
    return MAX(time_until_end(b, calls->receive.completion, calls->start), 0);
}

static void find_least_bounds(struct graph_builder *b)
{
    struct message_calls calls;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        b->least_bounds[i] = INFINITY;
    for (uint32_t id = 0; id < trace_link_count(b->trace); id++) {
        struct link link = trace_link(b->trace, id);
        uint32_t size = graph_size_class(b->trace, &link);
        if (find_calls(b, id, &link, &calls) && bound_of(b, &calls) > 0)
            b->least_bounds[size] = MIN(b->least_bounds[size], bound_of(b, &calls));
    }
}

/* A send that may need its receiver is taken to, if it lasted until the transfer can have been
 * over. */
static void add_send(struct graph_builder *b, uint32_t id, const struct link *link,
                     const struct message_calls *calls)
{
    mark(b, calls->send.completion, CALL_IS_STAGE);
    if (!calls->send.needs_receiver || !state_exists(calls->send.completion) ||
        calls->posted.stage == NO_ID)
        return;
    float taken = time_until_end(b, calls->send.completion, calls->start);
    bool waited = calls->posted.at > MAX(calls->sent.at,
                                         trace_state_span(b->trace, calls->send.completion).from) &&
                  taken >= 0;
    bool saw_transfer =
        taken >= least_of_transfer * b->least_bounds[graph_size_class(b->trace, link)];
    if (waited || saw_transfer)
        depend(b, calls->send.completion, (struct dependency){.kind = ON_RECEIVER, .subject = id},
               calls->posted, calls->sent);
    if (saw_transfer && !b->is_counting)
        b->bounds[id] = MIN(b->bounds[id], taken);
}

static void add_messages(struct graph_builder *b)
{
    struct message_calls calls;
    for (uint32_t id = 0; id < trace_link_count(b->trace); id++) {
        struct link link = trace_link(b->trace, id);
        if (find_calls(b, id, &link, &calls)) {
            if (!b->is_counting)
                b->bounds[id] = bound_of(b, &calls);
            depend(b, calls.receive.completion,
                   (struct dependency){.kind = ON_SENDER, .subject = id}, calls.sent, calls.posted);
            add_send(b, id, &link, &calls);
        } else if (link_is_message(b->trace, &link) && !link_is_paired(&link)) {
            mark(b,
                 mpi_message_request(b->trace, b->facts, id, link_has(&link, SEND) ? SEND : RECEIVE)
                     .completion,
                 CALL_LACKS_PARTNER);
        }
    }
    for (uint32_t id = 0; id < mpi_probe_count(b->facts); id++) {
        struct probe probe = mpi_probe(b->facts, id);
        depend(b, probe.call, (struct dependency){.kind = ON_SENDER, .subject = probe.link},
               graph_source_at(b, mpi_message_request(b->trace, b->facts, probe.link, SEND).post),
               NO_SOURCE);
    }
}

static struct request member_of(const struct graph_builder *b, struct collective collective,
                                uint32_t index)
{
    return mpi_collective_member(b->facts, collective.first_member + index);
}

static struct source add_meeting(struct graph_builder *b, struct collective collective,
                                 time_ns last_came)
{
    if (b->is_counting) {
        ARRAY_PUSH(b->meeting_sizes, collective.member_count);
        return (struct source){0, last_came};
    }
    uint32_t stage = b->next_meeting++;
    b->graph->stages.at[stage].span = (struct span){last_came, last_came};
    for (uint32_t i = 0; i < collective.member_count; i++)
        fill_in(b, stage, (struct dependency){.kind = ON_ARRIVAL},
                graph_source_at(b, member_of(b, collective, i).post),
                (struct source){NO_ID, last_came});
    return (struct source){stage, last_came};
}

/* A member that left long before the last one came did not meet it, whatever MPI says. */
static bool has_met(const struct graph_builder *b, struct request member, time_ns came,
                    bool is_sure)
{
    if (!state_exists(member.completion))
        return false;
    struct span span = mpi_call_span(b->trace, b->facts, member.completion);
    return came - span.to <= (is_sure ? span_length(span) : 0);
}

static void add_collective(struct graph_builder *b, uint32_t id, struct collective collective)
{
    enum family family = operations[collective.operation].family;
    if (operation_is_rooted(collective.operation) && collective.root == NO_ID)
        return;
    time_ns last_came = TIME_MIN;
    for (uint32_t i = 0; i < collective.member_count; i++)
        last_came =
            MAX(last_came, trace_state_span(b->trace, member_of(b, collective, i).post).from);
    struct source needed = family == FAMILY_FROM_ROOT
                               ? graph_source_at(b, member_of(b, collective, collective.root).post)
                           : family == FAMILY_SCAN ? NO_SOURCE
                                                   : add_meeting(b, collective, last_came);
    struct dependency dependency = {
        .kind = family == FAMILY_MAY_SYNCHRONISE ? ON_BARRIER : ON_COLLECTIVE, .subject = id};
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct request member = member_of(b, collective, i);
        bool needs = family == FAMILY_TO_ROOT ? i == collective.root
                                              : family != FAMILY_FROM_ROOT || i != collective.root;
        if (family == FAMILY_SCAN && i > 0)
            needed = graph_source_at(b, member_of(b, collective, i - 1).post);
        if (needs && has_met(b, member, needed.at, family != FAMILY_MAY_SYNCHRONISE))
            depend(b, member.completion, dependency, needed, graph_source_at(b, member.post));
        else if (needs && needed.stage != NO_ID && family != FAMILY_MAY_SYNCHRONISE)
            mark(b, member.completion, CALL_LACKS_PARTNER);
        else if (family != FAMILY_MAY_SYNCHRONISE)
            mark(b, member.completion, CALL_IS_STAGE);
    }
}

/* The waits that only the times show. */
static void add_seen_waits(struct graph_builder *b)
{
    for (uint32_t id = 0; id < trace_container_count(b->trace); id++)
        ARRAY_EACH (wait, b->graph->waits->timelines[id].waits)
            if (wait->is_seen_only)
                depend(b, wait->call, (struct dependency){.kind = ON_COLLECTIVE, .subject = NO_ID},
                       graph_source_at(b, wait->cause), graph_source_at(b, wait->call));
}

void graph_add_dependencies(struct graph_builder *b)
{
    if (b->is_counting)
        find_least_bounds(b);
    add_messages(b);
    for (uint32_t id = 0; id < mpi_collective_count(b->facts); id++)
        add_collective(b, id, mpi_collective(b->facts, id));
    add_seen_waits(b);
}
