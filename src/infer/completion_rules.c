#include "infer/completion_rules.h"

#include "model/query/call_walk.h"

#define ALL_REQUESTS UINT32_MAX

/* Requests of one kind are assumed to complete in the order in which they were posted. */
struct queue {
    posted_requests *requests;
    size_t first, posted; /* the requests between these two are pending */
};

/* Orders two calls of one container. They never overlap, but calls of zero length can share an
 * instant. */
static int compare_calls(struct state_ref a, struct span a_span, struct state_ref b,
                         struct span b_span)
{
    if (a_span.from != b_span.from)
        return COMPARE(a_span.from, b_span.from);
    return a_span.to != b_span.to ? COMPARE(a_span.to, b_span.to) : state_compare(a, b);
}

static int compare_requests(const void *left, const void *right)
{
    const struct posted_request *a = left;
    const struct posted_request *b = right;
    int order = compare_calls(a->post, a->posted, b->post, b->posted);
    return order != 0 ? order : COMPARE(a->id, b->id);
}

static void admit_posted_before(struct queue *queue, const struct completing_call *call)
{
    for (; queue->posted < queue->requests->count; queue->posted++) {
        const struct posted_request *next = &queue->requests->at[queue->posted];
        if (compare_calls(next->post, next->posted, call->call, call->span) >= 0)
            break;
    }
}

static size_t pending(const struct queue *queue)
{
    return queue->posted - queue->first;
}

/* The oldest pending request, if this call can have completed it. A Wait or Waitall always
 * completes something. Any other call does so only if the request's partner has already come. */
static const struct posted_request *ready(const struct queue *queue,
                                          const struct completing_call *call)
{
    if (pending(queue) == 0)
        return NULL;
    const struct posted_request *oldest = &queue->requests->at[queue->first];
    bool is_sure =
        operations[call->operation].family == FAMILY_WAIT && call->operation != OP_WAITSOME;
    return oldest->partner_came <= call->span.to || (is_sure && !oldest->needs_partner) ? oldest
                                                                                        : NULL;
}

static void complete_oldest(struct queue *queue, const struct completing_call *call)
{
    queue->requests->at[queue->first++].completion = call;
}

static void complete_all_but(struct queue *queue, size_t left, const struct completing_call *call)
{
    while (pending(queue) > left && ready(queue, call))
        complete_oldest(queue, call);
}

static bool explains(const struct posted_request *request, const struct completing_call *call)
{
    return request->partner_came > call->span.from && request->partner_came <= call->span.to;
}

/* Prefers the request whose partner came during the call, since that explains the call's length.
 * Otherwise it takes the older request. */
static void complete_one(struct queue *sends, struct queue *collectives,
                         const struct completing_call *call)
{
    const struct posted_request *send = ready(sends, call);
    const struct posted_request *collective = ready(collectives, call);
    bool takes_send = send != NULL;
    if (send && collective)
        takes_send = !explains(collective, call) &&
                     (explains(send, call) || compare_requests(send, collective) < 0);
    if (send || collective)
        complete_oldest(takes_send ? sends : collectives, call);
}

/* In the sequence Waitall(receives), Waitall(sends), the second call exists to complete the sends.
 * So a Waitall leaves one request pending for each Wait that follows it and receives nothing. It
 * leaves collectives first. */
static void complete_several(struct queue *sends, struct queue *collectives,
                             const struct completing_call *call)
{
    size_t left = call->later == ALL_REQUESTS && !call->receives ? 0 : call->later;
    complete_all_but(collectives, left, call);
    complete_all_but(sends, left - MIN(left, pending(collectives)), call);
}

static void count_later_needs(completing_calls *calls)
{
    for (size_t i = calls->count; i-- > 1;) {
        const struct completing_call *next = &calls->at[i];
        struct operation_info info = operations[next->operation];
        bool needs = info.family == FAMILY_WAIT && !next->receives;
        bool needs_all = next->later == ALL_REQUESTS || (needs && info.completes_several);
        if (calls->at[i - 1].runs_on)
            calls->at[i - 1].later = needs_all ? ALL_REQUESTS : next->later + needs;
    }
}

completing_calls list_completing_calls(const struct trace *trace, uint32_t container)
{
    completing_calls calls = {0};
    struct call_walk walk = call_walk_begin(trace, container);
    for (bool after_one = false; call_walk_next(&walk);
         after_one = operation_completes_requests(walk.operation)) {
        if (!operation_completes_requests(walk.operation))
            continue;
        if (after_one)
            ARRAY_LAST(calls).runs_on = true;
        ARRAY_PUSH(calls, (struct completing_call){
                              .call = walk.call, .span = walk.span, .operation = walk.operation});
    }
    call_walk_free(&walk);
    return calls;
}

void guess_completions(completing_calls *calls, posted_requests *sends,
                       posted_requests *collectives)
{
    struct queue send_queue = {.requests = sends};
    struct queue collective_queue = {.requests = collectives};
    ARRAY_SORT_IF_NEEDED(*sends, compare_requests);
    ARRAY_SORT_IF_NEEDED(*collectives, compare_requests);
    count_later_needs(calls);
    ARRAY_EACH (call, *calls) {
        struct operation_info info = operations[call->operation];
        size_t collectives_before = collective_queue.first;
        admit_posted_before(&send_queue, call);
        admit_posted_before(&collective_queue, call);
        /* A loop of Tests ends with the one that succeeds. */
        if (info.family == FAMILY_TEST ? !call->runs_on : info.completes_several)
            complete_several(&send_queue, &collective_queue, call);
        else if (info.family == FAMILY_WAIT && !call->receives)
            complete_one(&send_queue, &collective_queue, call);
        call->completes_collective = collective_queue.first > collectives_before;
    }
}
