#include "infer/receive_posts.h"

#include "base/parallel.h"
#include "infer/message_ends.h"
#include "infer/steps.h"
#include "model/query/call_walk.h"

typedef ARRAY(struct state_ref) call_list;

static int compare_receives(const void *left, const void *right)
{
    const struct completed_receive *a = left;
    const struct completed_receive *b = right;
    if (a->container != b->container)
        return COMPARE(a->container, b->container);
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->id, b->id);
}

static call_list list_posts(const struct trace *trace, uint32_t container)
{
    call_list posts = {0};
    struct call_walk walk = call_walk_begin(trace, container);
    while (call_walk_next(&walk))
        if (operation_posts_receive(walk.operation))
            ARRAY_PUSH(posts, walk.call);
    call_walk_free(&walk);
    return posts;
}

/* The end of the run of receives that end in one call, or at one instant. */
static size_t end_of_group(const completed_receives *waited, size_t first)
{
    size_t last = first + 1;
    while (last < waited->count && (waited->at[last].at == waited->at[first].at ||
                                    state_equals(waited->at[last].call, waited->at[last - 1].call)))
        last++;
    return last;
}

/* Receives are assumed to complete in the order of their Irecvs. If the trace lacks the receives of
 * some Irecvs, that pairing would drift, so each Wait then takes the most recent Irecvs. */
static void match_posts(const struct trace *trace, const completed_receives *waited)
{
    call_list posts = list_posts(trace, waited->at[0].container);
    bool some_are_lost = posts.count > waited->count;
    size_t next = 0;
    size_t posted = 0;
    for (size_t first = 0, last; first < waited->count; first = last) {
        last = end_of_group(waited, first);
        time_ns entered = trace_state_span(trace, waited->at[first].call).from;
        while (posted < posts.count && trace_state_span(trace, posts.at[posted]).to <= entered)
            posted++;
        if (some_are_lost && posted - next > last - first)
            next = posted - (last - first);
        for (size_t i = first; i < last && next < posted; i++)
            waited->at[i].post = posts.at[next++];
    }
    ARRAY_FREE(posts);
}

/* Only the receives that end in a Wait or Test take part. */
static void guess_posts_of_container(const struct trace *trace, struct completed_receive *receives,
                                     size_t count)
{
    completed_receives waited = {0};
    for (size_t i = 0; i < count; i++) {
        receives[i].post = NO_STATE;
        if (operation_completes_requests(trace_state_operation(trace, receives[i].call)))
            ARRAY_PUSH(waited, receives[i]);
    }
    if (waited.count > 0)
        match_posts(trace, &waited);
    for (size_t i = 0, next = 0; next < waited.count; i++)
        if (receives[i].id == waited.at[next].id)
            receives[i].post = waited.at[next++].post;
    ARRAY_FREE(waited);
}

void guess_receive_posts(const struct trace *trace, completed_receives *receives)
{
    ARRAY_SORT_IF_NEEDED(*receives, compare_receives);
    for (size_t first = 0, last = 0; first < receives->count; first = last) {
        while (last < receives->count &&
               receives->at[last].container == receives->at[first].container)
            last++;
        guess_posts_of_container(trace, &receives->at[first], last - first);
    }
}

struct post_guessing {
    const struct trace *trace;
    struct mpi_facts *facts;
    struct message_ends ends;
};

static void guess_for_container(void *context, size_t container)
{
    const struct post_guessing *g = context;
    completed_receives receives = {0};
    for (uint32_t i = g->ends.first[container]; i < g->ends.first[container + 1]; i++) {
        uint32_t link = message_ends_take(g->trace, &g->ends, i);
        struct link_half half = trace_link(g->trace, link).half[RECEIVE];
        ARRAY_PUSH(receives,
                   (struct completed_receive){.at = half.at,
                                              .container = half.container,
                                              .id = link,
                                              .call = trace_call_around(g->trace, half.state)});
    }
    guess_receive_posts(g->trace, &receives);
    ARRAY_EACH (receive, receives)
        if (state_exists(receive->post))
            facts_set_request(g->facts, receive->id, RECEIVE,
                              (struct request){.post = receive->post,
                                               .completion = receive->call,
                                               .guessed = true});
    ARRAY_FREE(receives);
}

void infer_receive_posts(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    if (trace_has_request_records(trace) || !trace_has_call(trace, operation_posts_receive))
        return;
    struct post_guessing guessing = {
        .trace = trace, .facts = facts, .ends = message_ends_list(trace, RECEIVE)};
    facts_reserve_requests(facts, RECEIVE);
    parallel_watch_each(watch, trace_container_count(trace), trace->state_count,
                        guess_for_container, &guessing);
    message_ends_free(&guessing.ends);
}
