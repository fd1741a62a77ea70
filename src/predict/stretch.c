#include "predict/stretch.h"

/* The computing that a change applies to, stage by stage. */
struct covered_walk {
    const struct run_graph *graph;
    const struct filter *filter;
    const double *growth;
    interval_set spans;
    struct index_range stages;
    const time_ns *edges; /* NULL if the whole run counts as one iteration */
    uint32_t edges_passed, stage;
    double time; /* as earlier changes have left it */
};

static struct covered_walk walk_begin(const struct run_graph *graph,
                                      const struct run_change *change, const double *growth,
                                      uint32_t container)
{
    const struct iterations *iterations = &graph->facts->iterations;
    struct covered_walk walk = {
        .graph = graph,
        .growth = growth,
        .filter = &change->filter,
        .stages = graph_lane(graph, container),
        .edges = iterations->count > 0 ? iteration_edges(iterations, container) : NULL};
    if (walk.stages.first < walk.stages.last)
        walk.spans = change_spans(change, container);
    return walk;
}

/* It frees the walk at its end. */
static bool walk_next(struct covered_walk *walk)
{
    while (walk->spans.count > 0 && walk->stages.first < walk->stages.last) {
        const struct stage *stage =
            &walk->graph->stages.at[walk->stage = (uint32_t)walk->stages.first++];
        if (stage->kind != STAGE_COMPUTING ||
            !filter_accepts(walk->filter, TERM_DURATION, span_length(stage->span)))
            continue;
        while (walk->edges && walk->edges_passed <= walk->graph->facts->iterations.count &&
               walk->edges[walk->edges_passed] <= span_middle(stage->span))
            walk->edges_passed++;
        walk->time = (double)interval_set_time(&walk->spans, stage->span) *
                     (1 + walk->growth[walk->stage] / (double)span_length(stage->span));
        if (walk->time > 0)
            return true;
    }
    ARRAY_FREE(walk->spans);
    return false;
}

/* Set-up and tear-down are left as they are. */
static bool is_in_iteration(const struct covered_walk *walk)
{
    return !walk->edges ||
           (walk->edges_passed > 0 && walk->edges_passed <= walk->graph->facts->iterations.count);
}

/* By `edges_passed`. */
static void add_up_iterations(const struct run_graph *graph, const struct run_change *change,
                              const double *growth, uint32_t lane, double *sums)
{
    memset(sums, 0, (graph->facts->iterations.count + 1) * sizeof *sums);
    for (struct covered_walk walk = walk_begin(graph, change, growth, lane); walk_next(&walk);)
        if (is_in_iteration(&walk))
            sums[walk.edges_passed] += walk.time;
}

/* By `edges_passed`: the computing of the rank's busiest thread. `threads` are positions. */
static void add_up_rank(const struct run_graph *graph, const struct run_change *change,
                        const double *growth, struct index_range threads, double *most)
{
    size_t width = graph->facts->iterations.count + 1;
    double *own = most + width;
    memset(most, 0, width * sizeof *most);
    for (size_t position = threads.first; position < threads.last; position++) {
        add_up_iterations(graph, change, growth, trace_container_at(graph->trace, position), own);
        for (size_t k = 0; k < width; k++)
            most[k] = MAX(most[k], own[k]);
    }
}

static struct index_range threads_of(const struct trace *trace, uint32_t lane)
{
    const struct container *process = trace_container(trace, lane);
    while (process->rank != NO_RANK &&
           trace_container(trace, process->parent)->rank == process->rank)
        process = trace_container(trace, process->parent);
    return (struct index_range){
        process->position, process->position + (process->rank == NO_RANK ? 1 : process->subtree)};
}

/* A rank that does not compute in an iteration has no place to take work, and is left out of its
 * mean. All threads of a rank are scaled alike. */
static void balance(const struct run_graph *graph, const struct run_change *change, double *growth)
{
    size_t width = graph->facts->iterations.count + 1;
    double *all = NEW(double, 4 * width);
    double *workers = all + width;
    double *own = workers + width;
    ARRAY_EACH (lane, graph->facts->rank_lanes) {
        add_up_rank(graph, change, growth, threads_of(graph->trace, *lane), own);
        for (size_t k = 0; k < width; k++) {
            all[k] += own[k];
            workers[k] += own[k] > 0;
        }
    }
    ARRAY_EACH (lane, graph->facts->rank_lanes) {
        struct index_range threads = threads_of(graph->trace, *lane);
        add_up_rank(graph, change, growth, threads, own);
        for (size_t position = threads.first; position < threads.last; position++)
            for (struct covered_walk walk =
                     walk_begin(graph, change, growth, trace_container_at(graph->trace, position));
                 walk_next(&walk);)
                if (is_in_iteration(&walk))
                    growth[walk.stage] +=
                        walk.time * (all[walk.edges_passed] / workers[walk.edges_passed] /
                                         own[walk.edges_passed] -
                                     1);
    }
    memory_free(all);
}

void stretch_computing(const struct run_graph *graph, const struct run_change *change,
                       double *growth)
{
    if (change->kind == CHANGE_BALANCE) {
        balance(graph, change, growth);
        return;
    }
    for (uint32_t id = 0; id < trace_container_count(graph->trace); id++)
        for (struct covered_walk walk = walk_begin(graph, change, growth, id); walk_next(&walk);)
            growth[walk.stage] += walk.time * (change->factor - 1);
}
