/* A probe does not say which message it found. It is taken to be that of the next receive which its
 * rank posts, if that message was sent before the probe returned. */
#include "infer/steps.h"

#include "base/search.h"
#include "infer/message_ends.h"
#include "model/query/call_walk.h"

struct posted_receive {
    time_ns at;
    uint32_t link;
};

typedef ARRAY(struct posted_receive) posted_receives;

static bool is_blocking_probe(enum operation operation)
{
    return operations[operation].family == FAMILY_PROBE && !operations[operation].nonblocking;
}

static int compare_receives(const void *left, const void *right)
{
    const struct posted_receive *a = left;
    const struct posted_receive *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->link, b->link);
}

static posted_receives list_receives(const struct trace *trace, const struct mpi_facts *facts,
                                     const struct message_ends *ends, uint32_t container)
{
    posted_receives receives = {0};
    for (uint32_t i = ends->first[container]; i < ends->first[container + 1]; i++) {
        struct state_ref post = mpi_message_request(facts, ends->links[i], RECEIVE).post;
        if (state_exists(post))
            ARRAY_PUSH(receives,
                       (struct posted_receive){trace_state_span(trace, post).from, ends->links[i]});
    }
    ARRAY_SORT_IF_NEEDED(receives, compare_receives);
    return receives;
}

static void guess_message(const struct trace *trace, struct mpi_facts *facts,
                          const posted_receives *receives, struct state_ref call)
{
    time_ns returned = trace_state_span(trace, call).to;
    size_t next = SEARCH_ARRAY(*receives, returned);
    if (next == receives->count)
        return;
    struct link link = trace_link(trace, receives->at[next].link);
    if (link_is_paired(&link) && link.half[SEND].at <= returned)
        ARRAY_PUSH(facts->probes, (struct probe){.call = call, .link = receives->at[next].link});
}

static bool is_probing_loop(const struct trace *trace, struct hidden_call loop)
{
    return state_exists(loop.last) &&
           operations[trace_state_operation(trace, loop.last)].family != FAMILY_TEST;
}

static void guess_for_container(const struct trace *trace, struct mpi_facts *facts,
                                const struct message_ends *ends, uint32_t container)
{
    posted_receives receives = list_receives(trace, facts, ends, container);
    struct call_walk walk = call_walk_begin(trace, container);
    while (call_walk_next(&walk))
        if (is_blocking_probe(walk.operation))
            guess_message(trace, facts, &receives, walk.call);
    call_walk_free(&walk);
    struct index_range loops = facts->containers[container].hidden_calls;
    for (size_t id = loops.first; id < loops.last; id++)
        if (is_probing_loop(trace, facts->hidden_calls.at[id]))
            guess_message(trace, facts, &receives, facts->hidden_calls.at[id].last);
    ARRAY_FREE(receives);
}

void infer_probes(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    bool has_probes = trace_has_call(trace, is_blocking_probe);
    ARRAY_EACH (call, facts->hidden_calls)
        has_probes |= is_probing_loop(trace, *call);
    if (!has_probes)
        return;
    struct message_ends ends = message_ends_list(trace, RECEIVE);
    uint32_t count = trace_container_count(trace);
    for (uint32_t container = 0; container < count && watch_report(watch, container, count);
         container++)
        guess_for_container(trace, facts, &ends, container);
    message_ends_free(&ends);
}
