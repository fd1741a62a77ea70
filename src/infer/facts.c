#include "infer/facts.h"

#include "base/parallel.h"
#include "base/search.h"
#include "infer/steps.h"

#include <assert.h>

struct inference {
    struct mpi_facts *facts;
    struct watch watch;
};

static inference_step *const pairing_steps[] = {infer_completions,  infer_roots,
                                                infer_hidden_calls, infer_probes,
                                                infer_one_sided,    infer_threads};

static void find_posts(void *context)
{
    struct inference *in = context;
    infer_receive_posts(in->facts->trace, in->facts, &in->watch);
}

static void find_collectives(void *context)
{
    struct inference *in = context;
    struct watch watch = watch_follow(&in->watch);
    infer_collectives(in->facts->trace, in->facts, &watch);
}

static void pair_calls(void *context)
{
    struct inference *in = context;
    parallel_both(in->facts->trace->state_count, find_posts, find_collectives, in);
    for (size_t i = 0; i < COUNT_OF(pairing_steps) && watch_next_part(&in->watch); i++)
        pairing_steps[i](in->facts->trace, in->facts, &in->watch);
}

static void find_iterations(void *context)
{
    struct inference *in = context;
    struct watch watch = watch_follow(&in->watch);
    infer_iterations(in->facts->trace, in->facts, &watch);
}

struct mpi_facts *mpi_facts_infer(const struct trace *trace, const char *step,
                                  struct progress progress)
{
    struct mpi_facts *facts = NEW(struct mpi_facts, 1);
    struct inference in = {facts,
                           watch_start(progress, "Pairing calls", COUNT_OF(pairing_steps) + 1)};
    struct filter marks = {0};
    facts->trace = trace;
    facts->containers = NEW(struct container_facts, trace_container_count(trace));
    facts->step = step && filter_parse(&marks, step, &(struct filter_error){0}) ? &marks : NULL;
    infer_rank_lanes(trace, facts, &in.watch);
    parallel_both(trace->state_count, pair_calls, find_iterations, &in);
    filter_free(&marks);
    facts->step = NULL;
    if (in.watch.is_stopped) {
        mpi_facts_free(facts);
        return NULL;
    }
    infer_caveats(trace, facts, &in.watch);
    return facts;
}

void mpi_facts_free(struct mpi_facts *facts)
{
    if (!facts)
        return;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        ARRAY_FREE(facts->requests[side].other_call);
        ARRAY_FREE(facts->requests[side].flags);
    }
    ARRAY_EACH (caveat, facts->caveats)
        memory_free(*caveat);
    ARRAY_FREE(facts->caveats);
    ARRAY_FREE(facts->rank_lanes);
    ARRAY_FREE(facts->collectives);
    ARRAY_FREE(facts->members);
    ARRAY_FREE(facts->probes);
    ARRAY_FREE(facts->signals);
    ARRAY_FREE(facts->hidden_calls);
    ARRAY_FREE(facts->thread_waits);
    ARRAY_FREE(facts->handoffs);
    ARRAY_FREE(facts->iterations.edges);
    memory_free(facts->iterations.row_of);
    memory_free(facts->containers);
    memory_free(facts);
}

/* The arrays are zeroed lazily by the kernel, so they take little memory where messages are
 * blocking. */
void facts_reserve_requests(struct mpi_facts *facts, enum side side)
{
    struct guessed_requests *guessed = &facts->requests[side];
    if (guessed->flags.at)
        return;
    guessed->flags.count = guessed->other_call.count = trace_link_count(facts->trace);
    guessed->flags.at = NEW(uint8_t, guessed->flags.count);
    guessed->other_call.at = NEW(struct state_ref, guessed->flags.count);
}

void facts_set_request(struct mpi_facts *facts, uint32_t link, enum side side,
                       struct request request)
{
    struct guessed_requests *guessed = &facts->requests[side];
    struct request_row row = request_to_row(request, side);
    assert(link < guessed->flags.count);
    guessed->other_call.at[link] = row.other_call;
    guessed->flags.at[link] = (uint8_t)row.flags;
}

struct request mpi_message_request(const struct mpi_facts *facts, uint32_t link, enum side side)
{
    const struct guessed_requests *guessed = &facts->requests[side];
    if (link >= guessed->flags.count || guessed->flags.at[link] == 0)
        return trace_request(facts->trace, link, side);
    return request_from_row(
        facts->trace, link, side,
        (struct request_row){guessed->other_call.at[link], guessed->flags.at[link]});
}

struct span mpi_call_span(const struct mpi_facts *facts, struct state_ref call)
{
    struct span own = trace_state_span(facts->trace, call);
    if (facts->hidden_calls.count == 0)
        return own;
    struct index_range range =
        facts->containers[trace_level_container(facts->trace, call.level)].hidden_calls;
    const struct hidden_call *loops = facts->hidden_calls.at + range.first;
    size_t count = range.last - range.first;
    for (size_t next = LOWER_BOUND(i, count, loops[i].span.to < own.to);
         next < count && loops[next].span.to == own.to; next++)
        if (state_equals(loops[next].last, call))
            return loops[next].span;
    return own;
}

/* An iteration of the whole run is over when it is over on all ranks. */
void facts_join_iterations(struct iterations *iterations)
{
    size_t width = iterations->count + 1;
    time_ns *whole = iterations->edges.at;
    memcpy(whole, whole + width, width * sizeof *whole);
    for (size_t row = width; row < iterations->edges.count; row += width)
        for (size_t k = 0; k < width; k++)
            whole[k] = k == 0 ? MIN(whole[k], whole[row + k]) : MAX(whole[k], whole[row + k]);
}
