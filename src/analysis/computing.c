/* Divides each container's life into MPI calls and computing. */
#include "analysis/waits_internal.h"

#include "base/parallel.h"
#include "model/query/call_walk.h"

static void divide_life(void *context, size_t container)
{
    struct waits *waits = context;
    struct timeline *line = &waits->timelines[container];
    line->life = trace_container(waits->trace, container)->life;
    time_ns free_from = line->life.from;
    bool finalized = false;

    struct call_walk walk = call_walk_begin(waits->trace, (uint32_t)container);
    while (call_walk_next(&walk)) {
        interval_set_add(&line->computing, (struct span){free_from, walk.span.from});
        free_from = walk.span.to;
        finalized = walk.operation == OP_FINALIZE;
    }
    call_walk_free(&walk);
    if (finalized)
        line->life.to = free_from;
    interval_set_add(&line->computing, (struct span){free_from, line->life.to});
}

void find_computing(struct wait_finder *finder)
{
    parallel_each(trace_container_count(finder->trace), finder->trace->state_count, divide_life,
                  finder->waits);
}
