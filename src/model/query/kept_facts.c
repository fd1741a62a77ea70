#include "model/query/kept_facts.h"

#include "model/mpi.h"
#include "model/query/call_walk.h"

/* A series is the calls of one operation on one communicator. The k-th of each rank go together. */
struct series_call {
    uint32_t series, rank, ordinal;
    time_ns start;
    struct state_ref call;
    bool is_selected;
};

struct call_search {
    const struct selection *selection;
    struct pair_map series_of;    /* by operation and communicator */
    struct pair_map calls_so_far; /* by series and rank */
    ARRAY(uint32_t) rank_counts;  /* by series: the selected ranks of its communicator */
    struct pair_map selected_ranks;
    ARRAY(struct series_call) calls; /* that touch the window */
};

/* Returns the count before. */
static uint32_t count_up(struct pair_map *counts, uint32_t first, uint32_t second)
{
    uint32_t *count = pair_map_at(counts, first, second);
    *count = *count == NO_ID ? 1 : *count + 1;
    return *count - 1;
}

static uint32_t series_for(struct call_search *s, enum operation operation, uint32_t communicator)
{
    const struct trace *trace = s->selection->trace;
    uint32_t *series = pair_map_at(&s->series_of, operation, communicator);
    if (*series != NO_ID)
        return *series;
    uint32_t ranks = 0;
    for (uint32_t i = 0; i < trace_communicator(trace, communicator).member_count; i++)
        ranks +=
            pair_map_get(&s->selected_ranks,
                         (uint32_t)trace_communicator_member(trace, communicator, i), 0) != NO_ID;
    ARRAY_PUSH(s->rank_counts, ranks);
    return *series = (uint32_t)s->rank_counts.count - 1;
}

static void add_calls(struct call_search *s, uint32_t container)
{
    const struct selection *selection = s->selection;
    const struct trace *trace = selection->trace;
    uint32_t rank = (uint32_t)trace_container(trace, container)->rank;
    struct call_walk walk = call_walk_begin(trace, container);
    while (call_walk_next(&walk) && walk.span.from <= selection->window.to) {
        uint32_t communicator = operation_is_collective(walk.operation)
                                    ? trace_call_details(trace, walk.call).communicator
                                    : NO_ID;
        if (communicator == NO_ID)
            continue;
        uint32_t series = series_for(s, walk.operation, communicator);
        if (walk.span.to < selection->window.from)
            count_up(&s->calls_so_far, series, rank);
        else
            ARRAY_PUSH(s->calls,
                       (struct series_call){series, rank, 0, walk.span.from, walk.call,
                                            selection_has_state(selection,
                                                                trace_level(trace, walk.call.level),
                                                                walk.call.index)});
    }
    call_walk_free(&walk);
}

static int compare_starts(const void *left, const void *right)
{
    const struct series_call *a = left;
    const struct series_call *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : state_compare(a->call, b->call);
}

static int compare_states(const void *left, const void *right)
{
    return state_compare(*(const struct state_ref *)left, *(const struct state_ref *)right);
}

static state_list list_cut_calls(struct call_search *s)
{
    struct pair_map members = {0}; /* that are selected, by series and ordinal */
    state_list cut = {0};
    ARRAY_SORT(s->calls, compare_starts);
    ARRAY_EACH (call, s->calls) {
        call->ordinal = count_up(&s->calls_so_far, call->series, call->rank);
        if (call->is_selected)
            count_up(&members, call->series, call->ordinal);
    }
    ARRAY_EACH (call, s->calls)
        if (call->is_selected &&
            pair_map_get(&members, call->series, call->ordinal) < s->rank_counts.at[call->series])
            ARRAY_PUSH(cut, call->call);
    pair_map_free(&members);
    ARRAY_SORT(cut, compare_states);
    return cut;
}

static bool makes_selected_calls(const struct selection *selection, uint32_t id)
{
    return selection_has_container(selection, id) &&
           container_has_calls(selection->trace, trace_container(selection->trace, id));
}

static state_list cut_collective_calls(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct call_search s = {.selection = selection};
    if (selection_keeps_everything(selection) || trace_communicator_count(trace) == 0)
        return (state_list){0};
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        if (makes_selected_calls(selection, id))
            *pair_map_at(&s.selected_ranks, (uint32_t)trace_container(trace, id)->rank, 0) = id;
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        if (makes_selected_calls(selection, id))
            add_calls(&s, id);
    state_list cut = list_cut_calls(&s);
    pair_map_free(&s.series_of);
    pair_map_free(&s.calls_so_far);
    pair_map_free(&s.selected_ranks);
    ARRAY_FREE(s.rank_counts);
    ARRAY_FREE(s.calls);
    return cut;
}

struct kept_facts kept_facts_make(const struct selection *selection)
{
    return (struct kept_facts){selection, cut_collective_calls(selection)};
}

void kept_facts_free(struct kept_facts *kept)
{
    ARRAY_FREE(kept->cut_calls);
}

struct call_details kept_details(const struct kept_facts *kept, struct state_ref call,
                                 struct call_details details)
{
    if (kept->cut_calls.count > 0 &&
        bsearch(&call, kept->cut_calls.at, kept->cut_calls.count, sizeof call, compare_states))
        details.communicator = NO_ID;
    return details;
}

bool kept_request(const struct kept_facts *kept, uint32_t link, enum side side,
                  struct request *request)
{
    return trace_stated_request(kept->selection->trace, link, side, request) &&
           selection_has_call(kept->selection, side == SEND ? request->completion : request->post);
}

bool kept_collective_request(const struct kept_facts *kept, uint32_t id, struct request *request)
{
    *request = trace_stated_collective_request(kept->selection->trace, id);
    return selection_has_call(kept->selection, request->post) &&
           selection_has_call(kept->selection, request->completion);
}
