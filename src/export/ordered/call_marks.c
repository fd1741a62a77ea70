#include "export/ordered/call_marks.h"

#include "base/search.h"

static void mark_requests(struct call_marks *marks, const struct plan *plan)
{
    const struct trace *trace = plan->selection->trace;
    struct request request;
    ARRAY_EACH (half, plan->halves)
        if (kept_request(&marks->kept, half->link, half->side, &request))
            ARRAY_PUSH(marks->marks,
                       half->side == SEND
                           ? (struct call_mark){request.completion, COMPLETES_SEND, half->link}
                           : (struct call_mark){request.post, POSTS_RECEIVE, half->link});
    for (uint32_t id = 0; id < trace_stated_collective_request_count(trace); id++) {
        if (kept_collective_request(&marks->kept, id, &request)) {
            ARRAY_PUSH(marks->marks, (struct call_mark){request.post, POSTS_COLLECTIVE, id});
            ARRAY_PUSH(marks->marks,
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

struct call_marks call_marks_make(const struct plan *plan)
{
    struct call_marks marks = {.kept = kept_facts_make(plan->selection)};
    mark_requests(&marks, plan);
    ARRAY_SORT(marks.marks, compare_marks);
    return marks;
}

void call_marks_free(struct call_marks *marks)
{
    ARRAY_FREE(marks->marks);
    kept_facts_free(&marks->kept);
}

struct index_range call_marks_of(const struct call_marks *marks, struct state_ref call)
{
    size_t first =
        LOWER_BOUND(i, marks->marks.count, state_compare(marks->marks.at[i].call, call) < 0);
    size_t last = first;
    while (last < marks->marks.count && state_equals(marks->marks.at[last].call, call))
        last++;
    return (struct index_range){first, last};
}
