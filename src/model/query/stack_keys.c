#include "model/query/stack_keys.h"

#include "model/query/site.h"

/* The frames in front of the first that changes keep their keys. */
static size_t put_frames(struct stack_keys *keys, struct state_ref state, size_t depth)
{
    while (keys->frames.count <= depth)
        ARRAY_PUSH(keys->frames, (struct keyed_frame){NO_STATE, 0});
    keys->frames.count = ++depth;
    for (; depth > 0 && !state_equals(keys->frames.at[depth - 1].state, state); depth--) {
        keys->frames.at[depth - 1].state = state;
        state = trace_state_parent(keys->trace, state);
    }
    return depth;
}

uint64_t stack_key(struct stack_keys *keys, struct state_ref state)
{
    if (!state_exists(state))
        return 0;
    const struct trace *trace = keys->trace;
    size_t depth = trace_level(trace, state.level)->depth;
    for (size_t i = put_frames(keys, state, depth); i <= depth; i++) {
        struct keyed_frame *frame = &keys->frames.at[i];
        uint64_t name = trace_value(trace, trace_state_value(trace, frame->state))->display_id;
        uint32_t site = site_shared_id(trace, frame->state);
        frame->key = key_mix(i > 0 ? frame[-1].key : 0, name << 32 | site);
    }
    return keys->frames.at[depth].key;
}
