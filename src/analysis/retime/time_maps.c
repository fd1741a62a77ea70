/* Turns the shifts of stages into new times for everything in a trace. */
#include "analysis/retime/retime.h"

#include "base/pair_map.h"

#include <math.h>

static void add_knot(time_map *map, time_ns at, double shift, struct state_ref ends)
{
    time_ns moved_to =
        CLAMP(at + llround(CLAMP(shift, (double)TIME_MIN, (double)TIME_MAX)), TIME_MIN, TIME_MAX);
    struct knot last =
        map->count > 0 ? ARRAY_LAST(*map) : (struct knot){TIME_MIN, TIME_MIN, NO_STATE};
    if (at > last.at || map->count == 0 || state_exists(ends))
        ARRAY_PUSH(*map, (struct knot){MAX(at, last.at), MAX(moved_to, last.moved_to), ends});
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
        *factor *= first->at > span.from ? 1 : c->retiming->changes[i]->factor;
    }
    return span.to;
}

/* Where only a part of the computing is scaled, such as one function, the rest keeps its length. */
static void add_inner_knots(time_map *map, const struct lane_changes *c, struct span span,
                            double shift_before, double shift_after)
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

static time_map map_lane(const struct retiming *r, uint32_t container)
{
    const struct run_graph *graph = r->graph;
    struct lane_changes changes = {.retiming = r, .spans = NEW(interval_set, r->change_count)};
    for (size_t i = 0; i < r->change_count; i++)
        if (r->changes[i]->kind == CHANGE_SCALE)
            changes.spans[i] = change_spans(r->changes[i], container);
    time_map map = {0};
    struct index_range lane = graph_lane(graph, container);
    add_knot(&map, graph->stages.at[lane.first].span.from, r->shifts[lane.first], NO_STATE);
    for (size_t id = lane.first + 1; id < lane.last; id++) {
        const struct stage *stage = &graph->stages.at[id];
        add_knot(&map, stage->span.from, r->shifts[id - 1], NO_STATE);
        if (stage->kind == STAGE_COMPUTING)
            add_inner_knots(&map, &changes, stage->span, r->shifts[id - 1], r->shifts[id]);
        add_knot(&map, stage->span.to, r->shifts[id], stage->call);
    }
    for (size_t i = 0; i < r->change_count; i++)
        ARRAY_FREE(changes.spans[i]);
    free(changes.spans);
    return map;
}

/* A container that outlives its calls ends with the run at the latest. */
static void end_with_run(time_map *map, const struct retiming *r, uint32_t container, double gain)
{
    const struct trace *trace = r->graph->trace;
    double shift = r->shifts[graph_lane(r->graph, container).last - 1];
    time_ns end = trace_container(trace, container)->life.to;
    add_knot(map, r->graph->waits->timelines[container].life.to, shift, NO_STATE);
    add_knot(map, end, fmin(shift, (double)(trace->span.to - end) - gain), NO_STATE);
}

static void move_turns(struct time_maps *maps, const struct retiming *r)
{
    const struct turn *turns = r->graph->turns.at;
    for (size_t id = 0; r->taken && id < r->graph->turns.count; id++)
        for (enum turn_leg leg = 0; leg < LEGS && r->taken[id] != id; leg++)
            ARRAY_PUSH(maps->moved_ends,
                       (struct moved_end){.link = turns[r->taken[id]].links[leg],
                                          .other = turns[id].links[leg],
                                          .side = leg == LEG_REQUEST ? RECEIVE : SEND});
}

/* A thread that makes no calls follows its rank. A host has no times of its own, so its records are
 * spread evenly over the new run. */
struct time_maps retiming_time_maps(const struct retiming *retiming)
{
    const struct run_graph *graph = retiming->graph;
    const struct trace *trace = graph->trace;
    struct time_maps maps = {.map_of = NEW(uint32_t, trace_container_count(trace))};
    struct pair_map map_of_rank = {0};
    double gain = retiming_gain(retiming, NULL);
    ARRAY_PUSH(maps.maps, (time_map){0});
    add_knot(&maps.maps.at[0], trace->span.from, 0, NO_STATE);
    add_knot(&maps.maps.at[0], trace->span.to, -gain, NO_STATE);
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        if (graph_lane(graph, id).first < graph_lane(graph, id).last) {
            maps.map_of[id] = (uint32_t)maps.maps.count;
            ARRAY_PUSH(maps.maps, map_lane(retiming, id));
            end_with_run(&ARRAY_LAST(maps.maps), retiming, id, gain);
        }
    }
    ARRAY_EACH (lane, graph->waits->ranks)
        *pair_map_at(&map_of_rank, (uint32_t)trace_container(trace, *lane)->rank, 0) =
            maps.map_of[*lane];
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        int32_t rank = trace_container(trace, id)->rank;
        if (maps.map_of[id] == 0 && rank != NO_RANK &&
            pair_map_get(&map_of_rank, (uint32_t)rank, 0) != NO_ID)
            maps.map_of[id] = pair_map_get(&map_of_rank, (uint32_t)rank, 0);
    }
    pair_map_free(&map_of_rank);
    move_turns(&maps, retiming);
    ARRAY_EACH (dependency, graph->dependencies)
        if (retiming_frees_send(retiming, dependency))
            ARRAY_PUSH(maps.freed_sends, dependency->subject);
    return maps;
}

void time_maps_free(struct time_maps *maps)
{
    ARRAY_EACH (map, maps->maps)
        ARRAY_FREE(*map);
    ARRAY_FREE(maps->maps);
    free(maps->map_of);
    ARRAY_FREE(maps->moved_ends);
    ARRAY_FREE(maps->freed_sends);
}
