/* Divides each container's life into MPI calls, the tracer's own time, and computing. */
#include "analysis/waits_internal.h"

#include "base/parallel.h"
#include "model/query/call_walk.h"

static bool has_tracer_states(const struct trace *trace, const struct level *level)
{
    for (size_t path = 0; path < level_path_count(level); path++)
        if (value_is_tracer(trace_value(trace, level_path(level, path).value)))
            return true;
    return false;
}

static int compare_spans(const void *left, const void *right)
{
    return COMPARE(((const struct span *)left)->from, ((const struct span *)right)->from);
}

static interval_set find_tracer_time(const struct trace *trace, const struct container *container)
{
    ARRAY(struct span) spans = {0};
    ARRAY_EACH (track, container->tracks) {
        ARRAY_EACH (id, trace_track(trace, *track)->levels) {
            const struct level *level = trace_level(trace, *id);
            size_t count = has_tracer_states(trace, level) ? level_count(level) : 0;
            for (size_t i = 0; i < count; i++)
                if (value_is_tracer(trace_value(trace, level_value(level, i))))
                    ARRAY_PUSH(spans, level_span(level, i));
        }
    }
    ARRAY_SORT(spans, compare_spans);
    interval_set set = {0};
    ARRAY_EACH (span, spans)
        interval_set_add(
            &set, (struct span){MAX(span->from, set.count > 0 ? ARRAY_LAST(set).until : TIME_MIN),
                                span->to});
    ARRAY_FREE(spans);
    return set;
}

static void add_computing(struct timeline *line, struct span span)
{
    struct index_range stalls =
        line->tracer.count > 0 ? interval_set_within(&line->tracer, span) : (struct index_range){0};
    for (size_t i = stalls.first; i < stalls.last; i++) {
        interval_set_add(&line->computing, (struct span){span.from, line->tracer.at[i].at});
        span.from = line->tracer.at[i].until;
    }
    interval_set_add(&line->computing, span);
}

static void divide_life(void *context, size_t container)
{
    struct waits *waits = context;
    struct timeline *line = &waits->timelines[container];
    line->life = trace_container(waits->trace, container)->life;
    line->tracer = find_tracer_time(waits->trace, trace_container(waits->trace, container));
    time_ns free_from = line->life.from;
    bool finalized = false;

    struct call_walk walk = call_walk_begin(waits->trace, (uint32_t)container);
    while (call_walk_next(&walk)) {
        add_computing(line, (struct span){free_from, walk.span.from});
        free_from = walk.span.to;
        finalized = walk.operation == OP_FINALIZE;
    }
    call_walk_free(&walk);
    if (finalized)
        line->life.to = free_from;
    add_computing(line, (struct span){free_from, line->life.to});
}

void find_computing(struct wait_finder *finder)
{
    parallel_each(trace_container_count(finder->trace), finder->trace->state_count, divide_life,
                  finder->waits);
}
