/* The rules of threads. The members of a barrier depend on each other, any other wait on the thread
 * that ends it, and a thread's start on the thread that creates it. */
#include "base/search.h"
#include "graph/graph_internal.h"

static struct point entry_of(const struct graph_builder *b, size_t wait)
{
    return (struct point){b->first_thread_slot + (uint32_t)wait,
                          b->facts->thread_waits.at[wait].span.from};
}

static void add_barriers(struct graph_builder *b)
{
    size_t first = b->meetings.count;
    uint32_t first_slot = (uint32_t)b->slots.count;
    for (uint32_t id = 0; id < b->facts->barrier_count; id++)
        graph_add_meeting(b, (struct meeting){TIME_MIN, NO_STATE});
    ARRAY_EACH (wait, b->facts->thread_waits)
        if (wait->barrier != NO_ID && wait->span.from >= b->meetings.at[first + wait->barrier].at)
            b->meetings.at[first + wait->barrier] = (struct meeting){wait->span.from, wait->state};
    for (size_t i = 0; i < b->facts->thread_waits.count; i++) {
        uint32_t barrier = b->facts->thread_waits.at[i].barrier;
        if (barrier == NO_ID)
            continue;
        struct point meeting = {first_slot + barrier, b->meetings.at[first + barrier].at};
        graph_add_edge(
            b, (struct edge){meeting.slot, NO_ID, entry_of(b, i), {NO_ID, meeting.at}, ON_ARRIVAL});
        graph_add_edge(b, (struct edge){entry_of(b, i).slot, NO_ID, meeting, NO_POINT, ON_THREAD});
    }
}

void graph_add_thread_waits(struct graph_builder *b)
{
    for (size_t i = 0; i < b->facts->thread_waits.count; i++)
        b->slots.at[entry_of(b, i).slot] =
            SLOT_SYNCHRONISES + (b->facts->thread_waits.at[i].waker != NO_ID);
    add_barriers(b);
}

/* Computing is split at such an instant, so it lies at the end of a stage or inside a call. */
static void depend_on_instant(struct graph_builder *b, uint32_t stage, uint32_t thread, time_ns at)
{
    struct index_range lane = graph_lane(b->graph, thread);
    const struct stage *stages = b->graph->stages.at + lane.first;
    size_t ended = LOWER_BOUND(i, lane.last - lane.first, stages[i].span.to <= at);
    graph_fill_dependency(b, stage, (struct dependency){.kind = ON_THREAD, .subject = NO_ID},
                          (struct posting){(uint32_t)(lane.first + MAX(ended, 1) - 1), at},
                          (struct posting){NO_ID, TIME_MIN});
}

void graph_fill_thread_waits(struct graph_builder *b)
{
    for (size_t i = 0; watch_loop(&b->watch, i, b->facts->thread_waits.count); i++) {
        const struct thread_wait *wait = &b->facts->thread_waits.at[i];
        if (wait->waker != NO_ID)
            depend_on_instant(b, graph_posting(b, entry_of(b, i)).stage + 1, wait->waker,
                              wait->woken_at);
    }
    for (uint32_t id = 0; id < trace_container_count(b->trace); id++) {
        struct index_range lane = graph_lane(b->graph, id);
        if (lane.first < lane.last && b->facts->containers[id].creator != NO_ID)
            depend_on_instant(b, (uint32_t)lane.first, b->facts->containers[id].creator,
                              b->graph->stages.at[lane.first].span.to);
    }
}
