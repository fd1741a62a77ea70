/* Moves each container's records in time, for an importer that repairs unaligned clocks. */
#include "model/build/builder_internal.h"

#include <assert.h>

static void shift_states(struct builder *b, const time_ns *shifts)
{
    struct trace *trace = b->trace;
    ARRAY_EACH (level, trace->levels) {
        time_ns shift = shifts[trace->tracks.at[level->track].container];
        for (size_t i = 0; i < level->count; i++) {
            level->start[i] += shift;
            level->end[i] += shift;
        }
    }
    for (size_t track = 0; track < b->tracks.count; track++)
        b->tracks.at[track].latest += shifts[trace->tracks.at[track].container];
}

static void shift_containers(struct trace *trace, const time_ns *shifts)
{
    trace->span = (struct span){TIME_MAX, TIME_MIN};
    for (size_t id = 0; id < trace->containers.count; id++) {
        struct container *container = &trace->containers.at[id];
        if (container->life.from > container->life.to)
            continue;
        container->life =
            (struct span){container->life.from + shifts[id], container->life.to + shifts[id]};
        span_cover(&trace->span, container->life.from);
        span_cover(&trace->span, container->life.to);
        ARRAY_EACH (event, container->events)
            event->at += shifts[id];
    }
}

void builder_shift_clocks(struct builder *builder, const time_ns *shifts)
{
    struct trace *trace = builder->trace;
    assert(!builder->input_ended && !builder->load_filter.filter);
    shift_states(builder, shifts);
    shift_containers(trace, shifts);
    for (size_t id = 0; id < trace->variables.count; id++)
        ARRAY_EACH (change, builder->variables.at[id].changes)
            change->at += shifts[trace->variables.at[id].container];
    ARRAY_EACH (link, trace->links)
        for (enum side side = SEND; side <= RECEIVE; side++)
            link->half[side].at += link_has(link, side) ? shifts[link->half[side].container] : 0;
    ARRAY_EACH (problem, trace->problems)
        problem->at += problem->container != NO_ID ? shifts[problem->container] : 0;
}
