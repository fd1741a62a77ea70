/* Finds the root of each collective that has one, from what its calls state or else from when its
 * members came and left. */
#include "infer/steps.h"

/* From a member's posting to its completion, as far as that is known. */
static struct span span_of(const struct trace *trace, struct request member)
{
    struct span span = trace_state_span(trace, member.post);
    if (state_exists(member.completion))
        span.to = trace_state_span(trace, member.completion).to;
    return span;
}

/* On an intercommunicator, some members do not know the root. */
static int32_t stated_root(const struct trace *trace, const struct mpi_facts *facts,
                           struct collective collective)
{
    int32_t root = NO_RANK;
    for (uint32_t i = 0; root == NO_RANK && i < collective.member_count; i++)
        root = trace_call_details(trace, mpi_member(facts, collective, i).post).root;
    return root;
}

static uint32_t member_with_rank(const struct trace *trace, const struct mpi_facts *facts,
                                 struct collective collective, int32_t rank)
{
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct state_ref call = mpi_member(facts, collective, i).post;
        if (trace_container(trace, trace_level_container(trace, call.level))->rank == rank)
            return i;
    }
    return NO_ID;
}

/* The root of a reduction is the last member to leave. A tie goes to the one that entered first. */
static uint32_t last_to_leave(const struct trace *trace, const struct mpi_facts *facts,
                              struct collective collective)
{
    uint32_t root = 0;
    struct span latest = {TIME_MAX, TIME_MIN};
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct span span = span_of(trace, mpi_member(facts, collective, i));
        if (span.to > latest.to || (span.to == latest.to && span.from < latest.from)) {
            latest = span;
            root = i;
        }
    }
    return root;
}

/* The root of a broadcast is the last member to enter before the first one leaves. */
static uint32_t last_before_first_exit(const struct trace *trace, const struct mpi_facts *facts,
                                       struct collective collective)
{
    time_ns first_exit = TIME_MAX;
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct span span = span_of(trace, mpi_member(facts, collective, i));
        first_exit = MIN(first_exit, span.to);
    }
    uint32_t root = 0;
    time_ns latest = INT64_MIN;
    for (uint32_t i = 0; i < collective.member_count; i++) {
        time_ns came = span_of(trace, mpi_member(facts, collective, i)).from;
        if (came <= first_exit && came > latest) {
            latest = came;
            root = i;
        }
    }
    return root;
}

void infer_roots(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    for (uint32_t id = 0; watch_loop(watch, id, facts->collectives.count); id++) {
        struct collective collective = facts->collectives.at[id];
        if (!operation_is_rooted(collective.operation))
            continue;
        int32_t stated = stated_root(trace, facts, collective);
        uint32_t root = stated != NO_RANK ? member_with_rank(trace, facts, collective, stated)
                        : operations[collective.operation].family == FAMILY_TO_ROOT
                            ? last_to_leave(trace, facts, collective)
                            : last_before_first_exit(trace, facts, collective);
        facts->collectives.at[id].root = root; /* a subset may lack it */
        facts->collectives.at[id].root_guessed = stated == NO_RANK;
    }
}
