#include "analysis/graph/graph_internal.h"

/* Only a call on a container's first track has a place among the stages. */
static uint32_t **make_slots(const struct trace *trace)
{
    uint32_t **slots = NEW(uint32_t *, trace_level_count(trace));
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        const struct level *level = trace_level(trace, id);
        if (trace_container(trace, trace_level_container(trace, id))->tracks.at[0] == level->track)
            slots[id] = NEW(uint32_t, level_count(level));
    }
    return slots;
}

static struct run_graph *build(const struct waits *waits)
{
    const struct trace *trace = waits->trace;
    struct graph_builder b = {.graph = NEW(struct run_graph, 1),
                              .trace = trace,
                              .facts = waits->facts,
                              .is_counting = true,
                              .slots = make_slots(trace),
                              .bounds = NEW(float, trace_link_count(trace)),
                              .least_bounds = NEW(float, SIZE_CLASSES)};
    *b.graph = (struct run_graph){.waits = waits, .trace = trace};
    graph_add_dependencies(&b);
    graph_lay_out_stages(&b);
    b.is_counting = false;
    b.filled = NEW(uint32_t, b.graph->stages.count);
    graph_add_dependencies(&b);
    graph_find_masters(&b);
    for (uint32_t level = 0; level < trace_level_count(trace); level++)
        free(b.slots[level]);
    free(b.slots);
    free(b.filled);
    ARRAY_FREE(b.meeting_sizes);
    graph_settle_transfers(&b);
    free(b.bounds);
    free(b.least_bounds);
    graph_put_in_order(b.graph);
    return b.graph;
}

const struct run_graph *run_graph_of(const struct waits *waits)
{
    if (!*waits->graph)
        *waits->graph = build(waits);
    return *waits->graph;
}

void run_graph_free(struct run_graph *graph)
{
    if (!graph)
        return;
    ARRAY_FREE(graph->stages);
    ARRAY_FREE(graph->dependencies);
    ARRAY_FREE(graph->like_messages);
    ARRAY_FREE(graph->turns);
    free(graph->turn_of);
    free(graph->master_of);
    free(graph->first_stage);
    free(graph->order);
    free(graph->transfers);
    free(graph);
}

uint32_t graph_container_of(const struct run_graph *graph, uint32_t stage)
{
    uint32_t low = 0;
    for (uint32_t high = trace_container_count(graph->trace); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (graph->first_stage[middle + 1] <= stage)
            low = middle + 1;
        else
            high = middle;
    }
    return low < trace_container_count(graph->trace) ? low : NO_ID;
}

/* A prediction can be off by as much as is unexplained. One lane's time counts only where it is
 * on the critical path, which few lanes are for long. */
bool graph_is_unreliable(const struct run_graph *graph)
{
    const double most_of_all = 0.04;
    const double most_of_one = 0.2;
    double elapsed = (double)span_length(graph->trace->span);
    return graph->unexplained > most_of_all * elapsed * (double)graph->waits->ranks.count ||
           graph->most_unexplained > most_of_one * elapsed;
}
