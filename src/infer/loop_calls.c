/* Reads a rank's calls as a sequence of symbols. */
#include "infer/loops.h"

#include "base/pair_map.h"
#include "model/query/call_walk.h"
#include "model/query/site.h"
#include "model/query/stack_keys.h"

/* Polls and Waitsome are left out, since their number varies by chance. */
static bool is_counted(enum operation operation)
{
    enum family family = operations[operation].family;
    return (family != FAMILY_LOCAL || operation_is_on_file(operation) ||
            operations[operation].is_one_sided) &&
           !operation_polls(operation) && operation != OP_WAITSOME && operation != OP_FINALIZE;
}

/* Code without symbols goes by its module's name, and all its frames are one. */
static bool shows_place(const struct trace *trace, struct state_ref call)
{
    const char *function = site_of(trace, call).function;
    return function && function[0] != '[' && site_shared_id(trace, call) != NO_ID;
}

struct reading {
    struct loops *loops;
    struct pair_map symbols;
    struct stack_keys keys;
    size_t placed_calls;
};

static void add_call(struct reading *r, struct state_ref state, uint64_t context,
                     struct loop_call call)
{
    const struct trace *trace = r->keys.trace;
    struct loops *s = r->loops;
    uint32_t *symbol = pair_map_at_wide(&r->symbols, key_mix(stack_key(&r->keys, state), context));
    if (*symbol == NO_ID) {
        *symbol = (uint32_t)s->symbols.count;
        ARRAY_PUSH(s->symbols, (struct symbol){.shows_place = shows_place(trace, state)});
        ARRAY_EACH (frame, r->keys.frames)
            ARRAY_PUSH(ARRAY_LAST(s->symbols).stack, (uint32_t)(frame->key >> 32));
    }
    r->placed_calls += s->symbols.at[*symbol].shows_place;
    uint64_t contents = s->calls.count > 0 ? ARRAY_LAST(s->calls).contents : 0;
    ARRAY_PUSH(s->symbols.at[*symbol].calls, (uint32_t)s->calls.count);
    call.contents = contents + key_mix(0, *symbol);
    call.symbol = *symbol;
    ARRAY_PUSH(s->calls, call);
}

/* In an instrumented program, the function that ran just before a call shows its place as a site
 * would. Traces with sites may have sampled functions, which come and go by chance. */
static void add_function_before(struct reading *r, struct state_ref call, struct span gap,
                                time_ns computing)
{
    const struct trace *trace = r->keys.trace;
    struct state_ref before = {call.level, call.index - 1};
    if (call.index == 0 ||
        trace_value(trace, trace_state_value(trace, before))->role != VALUE_FUNCTION ||
        trace_state_span(trace, before).from < gap.from)
        return;
    add_call(r, before, trace_state_operation(trace, call),
             (struct loop_call){.span = trace_state_span(trace, before),
                                .computing =
                                    computing - (gap.to - trace_state_span(trace, before).from)});
    r->loops->has_stacks = true;
}

void loops_read_calls(struct loops *s, const struct trace *trace, uint32_t container)
{
    struct reading r = {.loops = s, .keys = {.trace = trace}};
    struct call_walk walk = call_walk_begin(trace, container);
    time_ns computing = 0;
    bool has_communicators = trace_communicator_count(trace) > 0;
    bool has_functions = trace_site_count(trace) == 0 && trace_has_functions(trace);
    for (time_ns free_from = s->active.from; call_walk_next(&walk); free_from = walk.span.to) {
        computing += walk.span.from - free_from;
        if (walk.operation == OP_INIT || walk.operation == OP_INIT_THREAD)
            s->active.from = walk.span.to;
        if (walk.operation == OP_FINALIZE)
            s->active.to = walk.span.from;
        if (!is_counted(walk.operation))
            continue;
        if (has_functions)
            add_function_before(&r, walk.call, (struct span){free_from, walk.span.from}, computing);
        add_call(&r, walk.call,
                 has_communicators ? trace_call_details(trace, walk.call).communicator : NO_ID,
                 (struct loop_call){
                     .span = walk.span, .computing = computing, .operation = walk.operation});
    }
    s->has_stacks |= 2 * r.placed_calls > s->calls.count;
    call_walk_free(&walk);
    ARRAY_FREE(r.keys.frames);
    pair_map_free(&r.symbols);
}
