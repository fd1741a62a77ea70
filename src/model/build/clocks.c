/* Moves each container's records in time, for an importer that repairs unaligned clocks. */
#include "model/build/builder_internal.h"

#include <assert.h>

static void shift_states(struct builder *b, const time_ns *shifts)
{
    struct trace *trace = b->trace;
    ARRAY_EACH (level, trace->levels)
        table_shift(&level->states, shifts[trace->tracks.at[level->track].container]);
    for (size_t track = 0; track < b->tracks.count; track++)
        b->tracks.at[track].latest += shifts[trace->tracks.at[track].container];
}

static void shift_containers(struct trace *trace, const time_ns *shifts)
{
    for (size_t id = 0; id < trace->containers.count; id++) {
        struct container *container = &trace->containers.at[id];
        if (container->life.from > container->life.to)
            continue;
        container->life =
            (struct span){container->life.from + shifts[id], container->life.to + shifts[id]};
        table_shift(&container->events, shifts[id]);
    }
}

void builder_shift_clocks(struct builder *builder, const time_ns *shifts)
{
    struct trace *trace = builder->trace;
    assert(!builder->input_ended);
    shift_states(builder, shifts);
    shift_containers(trace, shifts);
    for (size_t id = 0; id < trace->variables.count; id++) {
        table_shift(&builder->variables.at[id].changes, shifts[trace->variables.at[id].container]);
        builder->variables.at[id].is_unsorted = true; /* its steps are made anew */
    }
    builder->all_links_need_review = true;
    for (uint32_t id = 0; id < trace->links.count; id++) {
        struct link link = trace_link(trace, id);
        for (enum side side = SEND; side <= RECEIVE; side++)
            link.half[side].at += link_has(&link, side) ? shifts[link.half[side].container] : 0;
        build_put_link(builder, id, &link);
    }
    ARRAY_EACH (problem, trace->problems)
        problem->at += problem->container != NO_ID ? shifts[problem->container] : 0;
}
