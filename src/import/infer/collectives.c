/* Groups calls into collectives. MPI makes every member call them in the same order, so the k-th
 * call of one operation on each member of a communicator is one collective. A call that names no
 * communicator is taken to be on that of all ranks. */
#include "import/infer/steps.h"

#include "base/pair_map.h"
#include "model/query/call_walk.h"

/* The calls of one rank, among those of a series. */
struct member_calls {
    uint32_t container;
    uint32_t first, count;
};

/* All calls of one operation on one communicator. */
struct series {
    enum operation operation;
    uint32_t communicator;
    ARRAY(struct state_ref) calls;
    ARRAY(struct member_calls) members;
};

struct grouping {
    const struct trace *trace;
    struct mpi_facts *facts;
    ARRAY(struct series) series;
    struct pair_map series_of;         /* by operation and communicator */
    struct pair_map stated_request_of; /* by the level and index of its post */
    uint32_t calling_ranks;
};

static void add_call(struct grouping *g, uint32_t container, const struct call_walk *walk)
{
    uint32_t communicator = trace_call_details(g->trace, walk->call).communicator;
    uint32_t *id = pair_map_at(&g->series_of, walk->operation, communicator);
    if (*id == NO_ID) {
        *id = (uint32_t)g->series.count;
        ARRAY_PUSH(g->series,
                   (struct series){.operation = walk->operation, .communicator = communicator});
    }
    struct series *series = &g->series.at[*id];
    if (series->members.count == 0 || ARRAY_LAST(series->members).container != container)
        ARRAY_PUSH(series->members, (struct member_calls){.container = container,
                                                          .first = (uint32_t)series->calls.count});
    ARRAY_LAST(series->members).count++;
    ARRAY_PUSH(series->calls, walk->call);
}

static void add_rank(struct grouping *g, uint32_t container)
{
    struct call_walk walk = call_walk_begin(g->trace, container);
    g->calling_ranks += container_has_calls(g->trace, trace_container(g->trace, container));
    while (call_walk_next(&walk))
        if (operation_is_collective(walk.operation))
            add_call(g, container, &walk);
    call_walk_free(&walk);
}

/* Puts the members in the communicator's order. False if one of them never makes the call. */
static bool order_members(const struct grouping *g, struct series *series)
{
    if (series->communicator == NO_ID)
        return series->members.count == g->calling_ranks;
    uint32_t count = trace_communicator(g->trace, series->communicator).member_count;
    struct pair_map place_of = {0};
    for (uint32_t i = 0; i < series->members.count; i++)
        *pair_map_at(&place_of,
                     (uint32_t)trace_container(g->trace, series->members.at[i].container)->rank,
                     0) = i;
    __typeof__(series->members) ordered = {0};
    for (uint32_t i = 0; i < count; i++) {
        int32_t rank = trace_communicator_member(g->trace, series->communicator, i);
        uint32_t place = pair_map_get(&place_of, (uint32_t)rank, 0);
        if (place != NO_ID)
            ARRAY_PUSH(ordered, series->members.at[place]);
    }
    pair_map_free(&place_of);
    ARRAY_FREE(series->members);
    series->members = ordered;
    return count > 0 && ordered.count == count;
}

static struct request request_of(const struct grouping *g, struct state_ref call,
                                 enum operation operation)
{
    if (!operations[operation].nonblocking)
        return (struct request){.post = call, .completion = call};
    uint32_t stated = pair_map_get(&g->stated_request_of, call.level, call.index);
    return stated != NO_ID ? facts_stated_collective_request(g->facts, stated)
                           : (struct request){.post = call, .completion = NO_STATE};
}

static void group_series(const struct grouping *g, struct series *series)
{
    uint32_t rounds = order_members(g, series) ? UINT32_MAX : 0;
    ARRAY_EACH (member, series->members)
        rounds = MIN(rounds, member->count);
    for (uint32_t k = 0; k < rounds; k++) {
        facts_begin_collective(g->facts, series->operation, series->communicator);
        ARRAY_EACH (member, series->members)
            facts_add_member(g->facts,
                             request_of(g, series->calls.at[member->first + k], series->operation));
    }
    /* A run that is cut short often lacks a Finalize, and that hides no waiting worth a word. */
    if (operations[series->operation].family != FAMILY_MAY_SYNCHRONISE)
        g->facts->ungrouped_calls += series->calls.count - rounds * series->members.count;
}

void infer_collectives(const struct trace *trace, struct mpi_facts *facts)
{
    struct grouping g = {.trace = trace, .facts = facts};
    for (uint32_t i = 0; i < facts_stated_collective_request_count(facts); i++) {
        struct state_ref post = facts_stated_collective_request(facts, i).post;
        *pair_map_at(&g.stated_request_of, post.level, post.index) = i;
    }
    ARRAY_EACH (lane, facts->rank_lanes)
        add_rank(&g, *lane);
    ARRAY_EACH (series, g.series) {
        group_series(&g, series);
        ARRAY_FREE(series->calls);
        ARRAY_FREE(series->members);
    }
    ARRAY_FREE(g.series);
    pair_map_free(&g.series_of);
    pair_map_free(&g.stated_request_of);
}
