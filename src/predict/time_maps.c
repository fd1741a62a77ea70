/* Turns the shifts of stages into new times for everything in a trace. */
#include "predict/retime.h"

#include "base/pair_map.h"

#include <math.h>

/* The knots of one container, which are the last of all so far. */
struct knot_list {
    struct time_maps *maps;
    size_t first;
};

static void add_knot(const struct knot_list *map, time_ns at, double shift, struct state_ref ends)
{
    time_ns moved_to =
        CLAMP(at + llround(CLAMP(shift, (double)TIME_MIN, (double)TIME_MAX)), TIME_MIN, TIME_MAX);
    bool is_first = map->maps->knots.count == map->first;
    struct knot last =
        is_first ? (struct knot){TIME_MIN, TIME_MIN, NO_STATE} : ARRAY_LAST(map->maps->knots);
    if (at > last.at || moved_to > last.moved_to || is_first || state_exists(ends))
        ARRAY_PUSH(map->maps->knots,
                   (struct knot){MAX(at, last.at), MAX(moved_to, last.moved_to), ends});
}

/* The spans of one container that each change applies to. */
struct lane_changes {
    const struct retiming *retiming;
    interval_set *spans;
};

/* The first instant of the span, after its start, at which some change begins or ends to apply.
 * Sets the factor until then. */
static time_ns next_edge(const struct lane_changes *c, struct span span, double *factor)
{
    *factor = 1;
    for (size_t i = 0; i < c->retiming->change_count; i++) {
        struct index_range range = interval_set_within(&c->spans[i], span);
        if (range.first == range.last)
            continue;
        const struct interval *first = &c->spans[i].at[range.first];
        span.to = MIN(span.to, first->at > span.from ? first->at : first->until);
        *factor *= first->at > span.from ? 1 : c->retiming->changes[i].factor;
    }
    return span.to;
}

/* Where only a part of the computing is scaled, such as one function, the rest keeps its length. */
static void add_inner_knots(const struct knot_list *map, const struct lane_changes *c,
                            struct span span, double shift_before, double shift_after)
{
    double factor;
    double weight = 0;
    for (struct span part = {span.from, span.from}; part.to < span.to; part.from = part.to) {
        part.to = next_edge(c, (struct span){part.from, span.to}, &factor);
        weight += factor * (double)span_length(part);
    }
    double new_length = (double)span_length(span) + shift_after - shift_before;
    double passed = 0;
    for (struct span part = {span.from, span.from}; weight > 0; part.from = part.to) {
        part.to = next_edge(c, (struct span){part.from, span.to}, &factor);
        passed += factor * (double)span_length(part);
        if (part.to == span.to)
            return;
        add_knot(map, part.to,
                 shift_before + passed / weight * new_length - (double)(part.to - span.from),
                 NO_STATE);
    }
}

static void map_lane(const struct knot_list *map, const struct retiming *r, uint32_t container)
{
    const struct run_graph *graph = r->graph;
    struct lane_changes changes = {.retiming = r, .spans = NEW(interval_set, r->change_count)};
    for (size_t i = 0; i < r->change_count; i++)
        if (r->changes[i].kind == CHANGE_SCALE && !r->changes[i].names_calls)
            changes.spans[i] = change_spans(&r->changes[i], container);
    struct index_range lane = graph_lane(graph, container);
    add_knot(map, graph->stages.at[lane.first].span.from, r->shifts[lane.first], NO_STATE);
    for (size_t id = lane.first + 1; id < lane.last; id++) {
        const struct stage *stage = &graph->stages.at[id];
        add_knot(map, stage->span.from, r->shifts[id - 1], NO_STATE);
        if (stage->kind == STAGE_COMPUTING)
            add_inner_knots(map, &changes, stage->span, r->shifts[id - 1], r->shifts[id]);
        bool ends_call = state_exists(stage->call) &&
                         (stage->purpose != FOR_THREADS ||
                          trace_state_span(graph->trace, stage->call).to == stage->span.to);
        if (ends_call)
            add_knot(map, stage->span.to,
                     r->growth ? r->shifts[id] - r->growth[id]
                               : retiming_shift_of_call(r, (uint32_t)id),
                     stage->call);
        add_knot(map, stage->span.to, r->shifts[id], NO_STATE);
    }
    for (size_t i = 0; i < r->change_count; i++)
        ARRAY_FREE(changes.spans[i]);
    memory_free(changes.spans);
}

/* A container that outlives its calls ends with the run at the latest. */
static void end_with_run(const struct knot_list *map, const struct retiming *r, uint32_t container,
                         double gain)
{
    const struct trace *trace = r->graph->trace;
    double shift = r->shifts[graph_lane(r->graph, container).last - 1];
    time_ns end = trace_container(trace, container)->life.to;
    add_knot(map, r->graph->timelines[container].life.to, shift, NO_STATE);
    add_knot(map, end, fmin(shift, (double)(trace->span.to - end) - gain), NO_STATE);
}

static void move_turns(struct time_maps *maps, const struct retiming *r)
{
    const struct turn *turns = r->graph->turns.at;
    for (enum side side = SEND; r->taken && side <= RECEIVE; side++) {
        enum turn_leg leg = side == RECEIVE ? LEG_REQUEST : LEG_REPLY;
        maps->end_of[side] = memory_no_ids(trace_link_count(r->graph->trace));
        for (size_t id = 0; id < r->graph->turns.count; id++)
            maps->end_of[side][turns[r->taken[id]].links[leg]] = turns[id].links[leg];
    }
}

/* A send or a barrier that the re-timing did not hold must not seem to wait in the new times. */
static void mark_freed_calls(struct time_maps *maps, const struct retiming *r)
{
    const struct run_graph *graph = r->graph;
    uint32_t links = trace_link_count(graph->trace);
    maps->is_eager = memset(NEW(bool, links), true, links);
    maps->is_dropped = NEW(bool, graph->facts->collectives.count);
    for (const struct stage *stage = graph->stages.at;
         stage < graph->stages.at + graph->first_meeting; stage++) {
        for (size_t i = stage->first_dependency; i < stage[1].first_dependency; i++) {
            const struct dependency *dependency = &graph->dependencies.at[i];
            if (dependency->kind == ON_RECEIVER && !retiming_frees_send(r, stage, dependency))
                maps->is_eager[dependency->subject] = false;
            if (dependency->kind == ON_COLLECTIVE && retiming_drops(r, stage))
                maps->is_dropped[dependency->subject] = true;
        }
    }
}

/* A thread that is no lane follows its rank. A host has no times of its own, so its records are
 * spread evenly over the new run. */
struct time_maps retiming_time_maps(const struct retiming *retiming)
{
    const struct run_graph *graph = retiming->graph;
    uint32_t containers = trace_container_count(graph->trace);
    struct time_maps maps = {.knots_of = NEW(struct index_range, containers)};
    struct knot_list map = {&maps, 0};
    double gain = retiming_gain(retiming, NULL);
    ARRAY_RESERVE(maps.knots, graph->stages.count);
    add_knot(&map, graph->trace->span.from, 0, NO_STATE);
    add_knot(&map, graph->trace->span.to, -gain, NO_STATE);
    struct index_range even = {0, maps.knots.count};
    for (uint32_t id = 0; id < containers; id++) {
        map.first = maps.knots.count;
        if (graph_lane(graph, id).first < graph_lane(graph, id).last) {
            map_lane(&map, retiming, id);
            end_with_run(&map, retiming, id, gain);
        }
        maps.knots_of[id] = (struct index_range){map.first, maps.knots.count};
    }
    for (uint32_t id = 0; id < containers; id++) {
        uint32_t rank_lane = graph->facts->containers[id].rank_lane;
        if (maps.knots_of[id].first == maps.knots_of[id].last)
            maps.knots_of[id] = rank_lane == NO_ID ? even : maps.knots_of[rank_lane];
    }
    move_turns(&maps, retiming);
    mark_freed_calls(&maps, retiming);
    return maps;
}
