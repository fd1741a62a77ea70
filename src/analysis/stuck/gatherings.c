/* All members make a communicator's collectives in one order. So a member that has made fewer of
 * them than a waiting one has not come, and one whose call at the same position differs is in
 * error. */
#include "analysis/stuck/standstill.h"

#include "model/query/call_walk.h"
#include "model/query/kept_facts.h"

struct gathering_search {
    struct standstill *standstill;
    const struct trace *trace;
    struct state_ref *posts;      /* by rank: the collective that it waits in, or NO_STATE */
    struct pair_map is_waited_on; /* by communicator */
    struct pair_map sequence_of;  /* by communicator and rank */
    struct pair_map gathering_of; /* by communicator and position */
    ARRAY(state_list) sequences;
    bool all_are_on_world; /* some open call names no communicator, and none was ever seen on fewer
                              ranks */
    bool has_gaps;
};

static uint32_t communicator_of(const struct gathering_search *g, struct state_ref call)
{
    return g->all_are_on_world ? NO_ID : trace_call_details(g->trace, call).communicator;
}

static void find_posts(struct gathering_search *g, const struct mpi_facts *facts)
{
    struct standstill *s = g->standstill;
    for (size_t i = 0; i < s->ranks.count; i++) {
        enum operation operation = trace_state_operation(g->trace, s->ranks.at[i].call);
        g->posts[i] = s->ranks.at[i].stance == STANCE_IN_CALL && operation_is_collective(operation)
                          ? s->ranks.at[i].call
                          : NO_STATE;
    }
    for (uint32_t id = 0; id < trace_stated_collective_request_count(g->trace); id++) {
        struct request request = trace_stated_collective_request(g->trace, id);
        uint32_t i = pair_map_get(
            &s->index_of,
            (uint32_t)trace_container(g->trace, trace_level_container(g->trace, request.post.level))
                ->rank,
            0);
        if (i != NO_ID && s->ranks.at[i].stance == STANCE_IN_CALL &&
            state_equals(request.completion, s->ranks.at[i].call))
            g->posts[i] = request.post;
    }
    for (size_t i = 0; i < s->ranks.count; i++)
        g->all_are_on_world |= state_exists(g->posts[i]) &&
                               trace_call_details(g->trace, g->posts[i]).communicator == NO_ID;
    ARRAY_EACH (collective, facts->collectives)
        g->all_are_on_world &= collective->member_count >= s->ranks.count;
    for (size_t i = 0; i < s->ranks.count; i++)
        if (state_exists(g->posts[i]) &&
            (g->all_are_on_world || communicator_of(g, g->posts[i]) != NO_ID))
            *pair_map_at(&g->is_waited_on, communicator_of(g, g->posts[i]), 0) = true;
}

static void add_calls(struct gathering_search *g, uint32_t container, uint32_t rank)
{
    struct call_walk walk = call_walk_begin(g->trace, container);
    while (call_walk_next(&walk)) {
        uint32_t communicator = communicator_of(g, walk.call);
        if (!operation_is_collective(walk.operation) || walk.operation == OP_FINALIZE ||
            pair_map_get(&g->is_waited_on, communicator, 0) == NO_ID)
            continue;
        uint32_t *sequence = pair_map_at(&g->sequence_of, communicator, rank);
        if (*sequence == NO_ID) {
            *sequence = (uint32_t)g->sequences.count;
            ARRAY_PUSH(g->sequences, (state_list){0});
        }
        ARRAY_PUSH(g->sequences.at[*sequence], walk.call);
    }
    call_walk_free(&walk);
}

static int compare_starts(const void *left, const void *right, void *search)
{
    const struct trace *trace = ((const struct gathering_search *)search)->trace;
    struct state_ref a = *(const struct state_ref *)left;
    struct state_ref b = *(const struct state_ref *)right;
    int order = COMPARE(trace_state_span(trace, a).from, trace_state_span(trace, b).from);
    return order != 0 ? order : state_compare(a, b);
}

static state_list sequence_of(const struct gathering_search *g, uint32_t communicator,
                              uint32_t rank)
{
    uint32_t id = pair_map_get(&g->sequence_of, communicator, rank);
    return id == NO_ID ? (state_list){0} : g->sequences.at[id];
}

static standing_list list_members(const struct gathering_search *g, uint32_t communicator)
{
    standing_list members = {0};
    size_t count = communicator == NO_ID ? g->standstill->ranks.count
                                         : trace_communicator(g->trace, communicator).member_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member =
            communicator == NO_ID
                ? i
                : pair_map_get(&g->standstill->index_of,
                               (uint32_t)trace_communicator_member(g->trace, communicator, i), 0);
        if (member != NO_ID)
            ARRAY_PUSH(members, member);
    }
    return members;
}

static bool differ(const struct trace *trace, struct state_ref a, struct state_ref b)
{
    int32_t roots[] = {trace_call_details(trace, a).root, trace_call_details(trace, b).root};
    return trace_state_operation(trace, a) != trace_state_operation(trace, b) ||
           (roots[0] != roots[1] && roots[0] != NO_RANK && roots[1] != NO_RANK);
}

static void find_disagreement(struct gathering_search *g, uint32_t communicator,
                              const standing_list *members, state_list own)
{
    struct disagreement *found = &g->standstill->disagreement;
    size_t first = own.count;
    ARRAY_EACH (member, *members) {
        state_list other = sequence_of(g, communicator, *member);
        for (size_t k = 0; k < MIN(first, other.count); k++)
            first = differ(g->trace, own.at[k], other.at[k]) ? k : first;
    }
    if (first == own.count || found->calls.count > 0)
        return;
    *found = (struct disagreement){.communicator = communicator, .position = (uint32_t)first};
    ARRAY_EACH (member, *members) {
        state_list calls = sequence_of(g, communicator, *member);
        if (first < calls.count)
            ARRAY_PUSH(found->calls, (struct differing_call){*member, calls.at[first]});
    }
}

/* After a pause in the recording, the counts say nothing, and whoever is not in such a call is
 * missing. */
static bool has_come(const struct gathering_search *g, uint32_t member, struct state_ref post,
                     uint32_t position)
{
    struct state_ref own = g->posts[member];
    if (g->has_gaps)
        return state_exists(own) && communicator_of(g, own) == communicator_of(g, post);
    return sequence_of(g, communicator_of(g, post), member).count > position;
}

static uint32_t add_gathering(struct gathering_search *g, struct state_ref post, uint32_t position,
                              state_list own)
{
    struct standstill *s = g->standstill;
    struct gathering gathering = {.communicator = communicator_of(g, post), .position = position};
    standing_list members = list_members(g, gathering.communicator);
    uint32_t root =
        pair_map_get(&s->index_of, (uint32_t)trace_call_details(g->trace, post).root, 0);
    bool needs_root =
        operations[trace_state_operation(g->trace, post)].family == FAMILY_FROM_ROOT &&
        root != NO_ID && !has_come(g, root, post, position);
    ARRAY_EACH (member, members)
        if (needs_root ? *member == root : !has_come(g, *member, post, position))
            ARRAY_PUSH(gathering.missing, *member);
    if (!g->has_gaps)
        find_disagreement(g, gathering.communicator, &members, own);
    ARRAY_FREE(members);
    ARRAY_PUSH(s->gatherings, gathering);
    return (uint32_t)s->gatherings.count - 1;
}

static void place_rank(struct gathering_search *g, uint32_t index)
{
    struct standing *rank = &g->standstill->ranks.at[index];
    struct state_ref post = g->posts[index];
    state_list own = sequence_of(g, communicator_of(g, post), index);
    size_t position = own.count;
    while (position > 0 && !state_equals(own.at[position - 1], post))
        position--;
    if (position-- == 0)
        return;
    uint32_t *id = pair_map_at(&g->gathering_of, communicator_of(g, post),
                               g->has_gaps ? 0 : (uint32_t)position);
    *id = *id == NO_ID ? add_gathering(g, post, (uint32_t)position, own) : *id;
    const standing_list *missing = &g->standstill->gatherings.at[*id].missing;
    if (missing->count > 0) {
        rank->stance = STANCE_WAITING;
        rank->gathering = *id;
        rank->awaited = missing->at[0];
    }
}

void standstill_find_gatherings(struct standstill *s, const struct mpi_facts *facts)
{
    struct gathering_search g = {.standstill = s,
                                 .trace = s->trace,
                                 .posts = NEW(struct state_ref, s->ranks.count),
                                 .has_gaps = trace_has_gaps(s->trace)};
    find_posts(&g, facts);
    for (uint32_t id = 0; id < trace_container_count(s->trace); id++) {
        uint32_t rank =
            pair_map_get(&s->index_of, (uint32_t)trace_container(s->trace, id)->rank, 0);
        if (rank != NO_ID && g.is_waited_on.used > 0)
            add_calls(&g, id, rank);
    }
    ARRAY_EACH (sequence, g.sequences)
        qsort_r(sequence->at, sequence->count, sizeof *sequence->at, compare_starts, &g);
    for (uint32_t i = 0; i < s->ranks.count; i++)
        if (state_exists(g.posts[i]))
            place_rank(&g, i);
    ARRAY_EACH (sequence, g.sequences)
        ARRAY_FREE(*sequence);
    ARRAY_FREE(g.sequences);
    pair_map_free(&g.is_waited_on);
    pair_map_free(&g.sequence_of);
    pair_map_free(&g.gathering_of);
    memory_free(g.posts);
}
