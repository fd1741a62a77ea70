#include "graph/pauses.h"

struct pause_walk pause_walk_begin(const struct mpi_facts *facts, uint32_t container)
{
    struct pause_walk walk = {.facts = facts,
                              .calls = call_walk_begin(facts->trace, container),
                              .hidden_calls = facts->containers[container].hidden_calls,
                              .thread_waits = facts->containers[container].thread_waits};
    walk.has_call = call_walk_next(&walk.calls);
    return walk;
}

static bool comes_before(struct span a, struct span b)
{
    return a.from < b.from || (a.from == b.from && a.to < b.to);
}

static void take_hidden_call(struct pause_walk *walk)
{
    struct hidden_call call = walk->facts->hidden_calls.at[walk->hidden_calls.first++];
    walk->state = call.last;
    walk->operation = trace_state_operation(walk->facts->trace, call.last);
    for (bool is_over = walk->operation == OP_NONE; walk->has_call && !is_over;) {
        is_over = state_equals(walk->calls.call, call.last);
        walk->has_call = call_walk_next(&walk->calls);
    }
}

static void choose(struct pause_walk *walk)
{
    walk->kind = PAUSE_CALL;
    walk->span = walk->has_call ? walk->calls.span : (struct span){INT64_MAX, INT64_MAX};
    if (walk->hidden_calls.first < walk->hidden_calls.last) {
        const struct hidden_call *call = &walk->facts->hidden_calls.at[walk->hidden_calls.first];
        if (call->span.from < walk->span.from ||
            (walk->has_call && state_equals(call->last, walk->calls.call)) ||
            (call->span.from == walk->span.from && span_length(walk->span) > 0)) {
            walk->kind = state_exists(call->last) ? PAUSE_POLL_LOOP : PAUSE_UNRECORDED_CALL;
            walk->span = call->span;
        }
    }
    if (walk->thread_waits.first < walk->thread_waits.last &&
        comes_before(walk->facts->thread_waits.at[walk->thread_waits.first].span, walk->span)) {
        walk->kind = PAUSE_THREAD_WAIT;
        walk->span = walk->facts->thread_waits.at[walk->thread_waits.first].span;
    }
}

bool pause_walk_next(struct pause_walk *walk)
{
    choose(walk);
    if (walk->kind == PAUSE_THREAD_WAIT) {
        walk->thread_wait = walk->thread_waits.first++;
        walk->state = walk->facts->thread_waits.at[walk->thread_wait].state;
        walk->operation = OP_NONE;
    } else if (walk->kind != PAUSE_CALL) {
        take_hidden_call(walk);
    } else if (walk->has_call) {
        walk->state = walk->calls.call;
        walk->operation = walk->calls.operation;
        walk->has_call = call_walk_next(&walk->calls);
    } else {
        call_walk_free(&walk->calls);
        return false;
    }
    return true;
}
