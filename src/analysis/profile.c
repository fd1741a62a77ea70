#include "analysis/profile.h"

#include "analysis/diagnosis.h"

#include <math.h>

/* The lanes that have states of one type. */
struct population {
    double life;
    uint32_t lanes;
};

struct profiler {
    const struct waits *waits;
    const struct selection *selection;
    const struct trace *trace;
    struct profile_row *on_lane; /* by value, for the current container */
    ARRAY(uint32_t) used;        /* the values with a call there */
    struct profile_row *by_value;
    uint32_t *lanes_of;             /* by value: how many lanes have it */
    struct population *populations; /* by type */
};

static time_ns clipped_length(const struct selection *selection, const struct level *level,
                              size_t index)
{
    return span_length(selection_clip(selection, level_span(level, index)));
}

static void add_call(struct profile_row *row, struct state_ref state, time_ns length)
{
    if (row->calls == 0 || length > row->longest) {
        row->longest = length;
        row->longest_state = state;
    }
    row->shortest = row->calls++ == 0 ? length : MIN(row->shortest, length);
    row->total += (double)length;
    row->own += (double)length;
}

static void add_level(struct profiler *p, uint32_t id, const struct level *above)
{
    const struct level *level = trace_level(p->trace, id);
    struct index_range range = selection_window_states(p->selection, level);
    for (size_t i = range.first; i < range.last; i++) {
        time_ns length = clipped_length(p->selection, level, i);
        uint32_t value = level_value(level, i);
        if (above && selection_has_state(p->selection, above, level_parent(level, i)))
            p->on_lane[level_value(above, level_parent(level, i))].own -= (double)length;
        if (!selection_has_state(p->selection, level, i))
            continue;
        if (p->on_lane[value].calls == 0)
            ARRAY_PUSH(p->used, value);
        add_call(&p->on_lane[value], (struct state_ref){id, (uint32_t)i}, length);
    }
}

static void merge(struct profile_row *into, const struct profile_row *part)
{
    if (into->calls == 0 || part->longest > into->longest) {
        into->longest = part->longest;
        into->longest_state = part->longest_state;
    }
    into->shortest = into->calls == 0 ? part->shortest : MIN(into->shortest, part->shortest);
    into->calls += part->calls;
    into->total += part->total;
    into->own += part->own;
    into->waiting += part->waiting;
}

static void merge_lane(struct profiler *p, uint32_t value, uint32_t container)
{
    struct profile_row *row = &p->by_value[value];
    double total = p->on_lane[value].total;
    bool first = p->lanes_of[value]++ == 0;
    row->lane_least = first ? total : fmin(row->lane_least, total);
    if (first || total > row->lane_most) {
        row->lane_most = total;
        row->most_on = container;
    }
    merge(row, &p->on_lane[value]);
}

static struct profile_row add_container(struct profiler *p, uint32_t id)
{
    const struct container *container = trace_container(p->trace, id);
    const struct timeline *line = &p->waits->timelines[id];
    double life = (double)span_length(selection_clip(p->selection, container->life));
    ARRAY_EACH (track_id, container->tracks) {
        const struct track *track = trace_track(p->trace, *track_id);
        p->populations[track->type].life += life;
        p->populations[track->type].lanes++;
        for (size_t depth = 0; depth < track->levels.count; depth++)
            add_level(p, track->levels.at[depth],
                      depth > 0 ? trace_level(p->trace, track->levels.at[depth - 1]) : NULL);
    }
    ARRAY_EACH (wait, line->waits)
        p->on_lane[trace_state_value(p->trace, wait->call)].waiting +=
            (double)selection_wait_time(p->selection, wait);
    struct profile_row row = {.id = id, .longest_state = NO_STATE};
    ARRAY_EACH (value, p->used) {
        merge(&row, &p->on_lane[*value]);
        merge_lane(p, *value, id);
        p->on_lane[*value] = (struct profile_row){0};
    }
    p->used.count = 0;
    struct span active = selection_clip(p->selection, line->life);
    row.share = life > 0 ? row.own / life / (double)container->tracks.count : 0;
    row.computing = (double)interval_set_time(&line->computing, active);
    row.in_mpi = (double)span_length(active) - row.computing;
    if (p->waits->ranks.count == 0) /* without MPI, time outside it means nothing */
        row.in_mpi = row.computing = NAN;
    return row;
}

static int compare_own_time(const void *left, const void *right)
{
    const struct profile_row *a = left;
    const struct profile_row *b = right;
    return a->own != b->own ? COMPARE(b->own, a->own) : COMPARE(a->id, b->id);
}

static void list_operations(const struct profiler *p, profile_rows *rows)
{
    for (uint32_t value = 0; value < trace_value_count(p->trace); value++) {
        struct profile_row row = p->by_value[value];
        struct population all = p->populations[trace_value(p->trace, value)->type];
        if (row.calls == 0)
            continue;
        row.id = value;
        row.share = all.life > 0 ? row.own / all.life : 0;
        row.lane_least = p->lanes_of[value] < all.lanes ? 0 : row.lane_least;
        row.lane_mean = row.total / MAX(all.lanes, p->lanes_of[value]);
        ARRAY_PUSH(*rows, row);
    }
    ARRAY_SORT(*rows, compare_own_time);
}

profile_rows profile_make(const struct waits *waits, const struct selection *selection,
                          enum profile_axis axis)
{
    const struct trace *trace = selection->trace;
    struct profiler p = {.waits = waits,
                         .selection = selection,
                         .trace = trace,
                         .on_lane = NEW(struct profile_row, trace_value_count(trace)),
                         .by_value = NEW(struct profile_row, trace_value_count(trace)),
                         .lanes_of = NEW(uint32_t, trace_value_count(trace)),
                         .populations = NEW(struct population, trace_type_count(trace))};
    profile_rows rows = {0};
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (!selection_has_container(selection, id) ||
            trace_container(trace, id)->tracks.count == 0)
            continue;
        struct profile_row lane = add_container(&p, id);
        if (axis == PROFILE_BY_RANK)
            ARRAY_PUSH(rows, lane);
    }
    if (axis == PROFILE_BY_OPERATION)
        list_operations(&p, &rows);
    free(p.on_lane);
    free(p.by_value);
    free(p.lanes_of);
    free(p.populations);
    ARRAY_FREE(p.used);
    return rows;
}
