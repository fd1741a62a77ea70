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

static interval_set find_tracer_time(const struct trace *trace, const struct container *container)
{
    span_list spans = {0};
    ARRAY_EACH (track, container->tracks) {
        ARRAY_EACH (id, trace_track(trace, *track)->levels) {
            const struct level *level = trace_level(trace, *id);
            size_t count = has_tracer_states(trace, level) ? level_count(level) : 0;
            for (size_t i = 0; i < count; i++)
                if (value_is_tracer(trace_value(trace, level_value(level, i))))
                    ARRAY_PUSH(spans, level_span(level, i));
        }
    }
    return interval_set_of(&spans);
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

/* Adds the time between two calls, except for the long calls in it, which it moves past. */
static void add_until(struct timeline *line, const struct mpi_facts *facts,
                      struct index_range *long_calls, struct span span)
{
    for (; long_calls->first < long_calls->last; long_calls->first++) {
        struct span in_mpi = mpi_long_call(facts, long_calls->first).span;
        if (in_mpi.from >= span.to)
            break;
        add_computing(line, (struct span){span.from, in_mpi.from});
        span.from = MAX(span.from, in_mpi.to);
        if (in_mpi.to > span.to)
            return;
    }
    add_computing(line, span);
}

static void divide_life(void *context, size_t container)
{
    struct waits *waits = context;
    struct timeline *line = &waits->timelines[container];
    line->life = trace_container(waits->trace, container)->life;
    line->tracer = find_tracer_time(waits->trace, trace_container(waits->trace, container));
    time_ns free_from = line->life.from;
    bool initialised = false;
    bool finalized = false;
    struct index_range long_calls = mpi_long_calls_of(waits->facts, (uint32_t)container);
    line->started = line->life.from;

    struct call_walk walk = call_walk_begin(waits->trace, (uint32_t)container);
    while (call_walk_next(&walk)) {
        add_until(line, waits->facts, &long_calls, (struct span){free_from, walk.span.from});
        if (!initialised && (walk.operation == OP_INIT || walk.operation == OP_INIT_THREAD)) {
            line->started = walk.span.to;
            initialised = true;
        }
        free_from = walk.span.to;
        finalized = walk.operation == OP_FINALIZE;
    }
    call_walk_free(&walk);
    if (finalized)
        line->life.to = free_from;
    else if (long_calls.first < long_calls.last &&
             mpi_long_call(waits->facts, long_calls.last - 1).span.to == line->life.to)
        line->life.to = MAX(free_from, mpi_long_call(waits->facts, long_calls.last - 1)
                                           .span.from); /* it was only not destroyed yet */
    add_until(line, waits->facts, &long_calls, (struct span){free_from, line->life.to});
}

void find_computing(struct wait_finder *finder)
{
    parallel_each(trace_container_count(finder->trace), finder->trace->state_count, divide_life,
                  finder->waits);
}
