#include "export/ordered/exported_facts.h"

bool exported_request(const struct exported_facts *facts, uint32_t link, enum side side,
                      struct request *request)
{
    return trace_stated_request(facts->selection->trace, link, side, request) &&
           selection_has_call(facts->selection, side == SEND ? request->completion : request->post);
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
        if (selection_has_call(s, request.post) && selection_has_call(s, request.completion)) {
            ARRAY_PUSH(facts->marks, (struct call_mark){request.post, POSTS_COLLECTIVE, id});
            ARRAY_PUSH(facts->marks,
                       (struct call_mark){request.completion, COMPLETES_COLLECTIVE, id});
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

struct exported_facts exported_facts_make(const struct plan *plan)
{
    struct exported_facts facts = {.selection = plan->selection};
    mark_requests(&facts, plan);
    facts.cut_calls = cut_collective_calls(plan->selection);
    ARRAY_SORT(facts.marks, compare_marks);
    return facts;
}

void exported_facts_free(struct exported_facts *facts)
{
    ARRAY_FREE(facts->marks);
    ARRAY_FREE(facts->cut_calls);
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
    if (state_list_has(&facts->cut_calls, call))
        details.communicator = NO_ID;
    return details;
}
