#include "model/query/focus.h"

#include "model/notes.h"

static bool is_init(enum operation operation)
{
    return operation == OP_INIT || operation == OP_INIT_THREAD;
}

static bool is_finalize(enum operation operation)
{
    return operation == OP_FINALIZE;
}

/* The level's paths say whether it has such a call, so that no other level is searched. */
static bool find_call(const struct trace *trace, const struct level *level,
                      bool (*is_wanted)(enum operation), struct span *span)
{
    bool has_call = false;
    for (size_t path = 0; path < level_path_count(level); path++)
        has_call |= is_wanted(trace_value(trace, level_path(level, path).value)->operation);
    for (size_t i = 0; has_call && i < level_count(level); i++) {
        size_t index = is_wanted == is_init ? i : level_count(level) - 1 - i;
        if (is_wanted(trace_value(trace, level_value(level, index))->operation)) {
            *span = level_span(level, index);
            return true;
        }
    }
    return false;
}

struct span trace_focus(const struct trace *trace)
{
    struct span focus = {trace->span.from, TIME_MIN};
    struct span call;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        if (find_call(trace, trace_level(trace, id), is_init, &call))
            focus.from = MAX(focus.from, call.to);
        if (find_call(trace, trace_level(trace, id), is_finalize, &call))
            focus.to = MAX(focus.to, call.from);
    }
    focus.to = focus.to == TIME_MIN || !trace_is_complete(trace) ? trace->span.to : focus.to;
    return focus.from < focus.to ? focus : trace->span;
}
