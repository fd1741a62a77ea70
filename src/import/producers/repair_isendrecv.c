/* From 3.35 SimGrid writes the end of an Isendrecv's message when the receive is posted, which can
 * be before it is sent. The end belongs where all others are: in the Wait that completes it. */
#include "import/producers/repair_internal.h"

#include "base/pair_map.h"
#include "infer/completion_rules.h"

static posted_requests *list_early_ends(const struct trace *trace, const loose_halves *halves)
{
    posted_requests *by_container = NEW(posted_requests, trace_container_count(trace));
    for (uint32_t id = 0; id < halves->count; id++) {
        const struct loose_half *loose = &halves->at[id];
        if (!loose->written_when_posted || loose->partner == NO_ID)
            continue;
        ARRAY_PUSH(by_container[loose->half.container],
                   (struct posted_request){.id = id,
                                           .post = loose->half.state,
                                           .posted = trace_state_span(trace, loose->half.state),
                                           .partner_came = halves->at[loose->partner].half.at,
                                           .needs_partner = true});
    }
    return by_container;
}

static void move_to_waits(const struct trace *trace, loose_halves *halves,
                          const struct pair_map *receiving, posted_requests *ends)
{
    completing_calls calls =
        list_completing_calls(trace, halves->at[ends->at[0].id].half.container);
    ARRAY_EACH (call, calls)
        call->receives = pair_map_get(receiving, call->call.level, call->call.index) != NO_ID;
    guess_completions(&calls, ends, &(posted_requests){0});
    ARRAY_EACH (end, *ends) {
        if (end->completion) {
            halves->at[end->id].half.state = end->completion->call;
            halves->at[end->id].half.at = end->completion->span.to;
        }
    }
    ARRAY_FREE(calls);
}

void repair_move_early_ends(const struct trace *trace, loose_halves *halves)
{
    posted_requests *by_container = list_early_ends(trace, halves);
    struct pair_map receiving = {0}; /* the calls in which other receives end */
    ARRAY_EACH (loose, *halves)
        if (loose->side == RECEIVE && by_container[loose->half.container].count > 0)
            *pair_map_at(&receiving, loose->half.state.level, loose->half.state.index) = 0;
    for (uint32_t container = 0; container < trace_container_count(trace); container++) {
        if (by_container[container].count > 0)
            move_to_waits(trace, halves, &receiving, &by_container[container]);
        ARRAY_FREE(by_container[container]);
    }
    pair_map_free(&receiving);
    memory_free(by_container);
}
