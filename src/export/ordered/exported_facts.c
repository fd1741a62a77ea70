#include "export/ordered/exported_facts.h"

#include "model/subset.h"

static bool has_lane(const struct selection *s, struct state_ref call)
{
    return selection_has_container(s, trace_level_container(s->trace, call.level));
}

static bool has_call(const struct selection *s, struct state_ref call)
{
    return state_exists(call) && has_lane(s, call) &&
           selection_has_state(s, trace_level(s->trace, call.level), call.index);
}

bool exported_request(const struct exported_facts *facts, uint32_t link, enum side side,
                      struct request *request)
{
    return trace_stated_request(facts->selection->trace, link, side, request) &&
           has_call(facts->selection, side == SEND ? request->completion : request->post);
}

static void mark_requests(struct exported_facts *facts, const struct plan *plan)
{
    const struct selection *s = facts->selection;
    struct request request;
    ARRAY_EACH (half, plan->halves)
        if (exported_request(facts, half->link, half->side, &request))
            ARRAY_PUSH(facts->marks,
                       half->side == SEND
                           ? (struct call_mark){request.completion, COMPLETES_SEND, half->link}
                           : (struct call_mark){request.post, POSTS_RECEIVE, half->link});
    for (uint32_t id = 0; id < trace_stated_collective_request_count(s->trace); id++) {
        request = trace_stated_collective_request(s->trace, id);
        if (has_call(s, request.post) && has_call(s, request.completion)) {
            ARRAY_PUSH(facts->marks, (struct call_mark){request.post, POSTS_COLLECTIVE, id});
            ARRAY_PUSH(facts->marks,
                       (struct call_mark){request.completion, COMPLETES_COLLECTIVE, id});
        }
    }
}

static void mark_cut_collectives(struct exported_facts *facts)
{
    const struct selection *s = facts->selection;
    const struct mpi_facts *all = trace_mpi_facts(s->trace, (struct progress){0});
    for (uint32_t id = 0; id < mpi_collective_count(all); id++) {
        struct collective collective = mpi_collective(all, id);
        bool is_cut = false;
        for (uint32_t i = 0; i < collective.member_count; i++) {
            struct state_ref call = mpi_collective_member(all, collective.first_member + i).post;
            is_cut |= has_lane(s, call) && !has_call(s, call);
        }
        for (uint32_t i = 0; is_cut && i < collective.member_count; i++) {
            struct state_ref call = mpi_collective_member(all, collective.first_member + i).post;
            if (has_call(s, call))
                ARRAY_PUSH(facts->marks, (struct call_mark){.call = call, .kind = CUT_COLLECTIVE});
        }
    }
}

static int compare_marks(const void *left, const void *right)
{
    const struct call_mark *a = left;
    const struct call_mark *b = right;
    int order = state_compare(a->call, b->call);
    return order != 0           ? order
           : a->kind != b->kind ? COMPARE(a->kind, b->kind)
                                : COMPARE(a->id, b->id);
}

static void describe_subset(struct buffer *out, const struct selection *selection)
{
    const char *earlier = selection->trace->subset;
    if (earlier)
        buffer_add_text(out, earlier);
    if (selection_keeps_everything(selection) ||
        (earlier && strcmp(earlier, SUBSET_UNKNOWN_FILTER) == 0))
        return;
    buffer_add_text(out, earlier ? " " : "");
    selection_describe(out, selection);
}

struct exported_facts exported_facts_make(const struct plan *plan)
{
    struct exported_facts facts = {.selection = plan->selection};
    describe_subset(&facts.subset, plan->selection);
    mark_requests(&facts, plan);
    if (!selection_keeps_everything(plan->selection) &&
        trace_communicator_count(plan->selection->trace) > 0)
        mark_cut_collectives(&facts);
    ARRAY_SORT(facts.marks, compare_marks);
    return facts;
}

void exported_facts_free(struct exported_facts *facts)
{
    ARRAY_FREE(facts->marks);
    buffer_free(&facts->subset);
}

struct index_range exported_marks(const struct exported_facts *facts, struct state_ref call)
{
    size_t first = 0;
    for (size_t high = facts->marks.count; first < high;) {
        size_t middle = first + (high - first) / 2;
        if (state_compare(facts->marks.at[middle].call, call) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    size_t last = first;
    while (last < facts->marks.count && state_equals(facts->marks.at[last].call, call))
        last++;
    return (struct index_range){first, last};
}

struct call_details exported_details(const struct exported_facts *facts, struct state_ref call)
{
    const struct trace *trace = facts->selection->trace;
    struct call_details details = trace_call_details(trace, call);
    if (details.communicator != NO_ID &&
        operation_is_collective(trace_state_operation(trace, call))) {
        struct index_range marks = exported_marks(facts, call);
        if (marks.first < marks.last && facts->marks.at[marks.last - 1].kind == CUT_COLLECTIVE)
            details.communicator = NO_ID;
    }
    return details;
}
