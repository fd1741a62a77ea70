#include "analysis/profile.h"

#include "analysis/diagnosis.h"

#include <math.h>

/* The lanes that have states of one type. */
struct population {
    double life;
    uint32_t lanes;
};

struct group_sums {
    struct profile_row on_lane; /* of the current container */
    struct profile_row in_all;
    uint32_t lanes; /* that have it */
};

struct profiler {
    const struct waits *waits;
    const struct selection *selection;
    const struct trace *trace;
    struct profile_groups *groups;
    ARRAY(struct group_sums) sums;  /* by group */
    ARRAY(uint32_t) used;           /* the groups with a call on the current container */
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

static struct profile_row *on_lane(struct profiler *p, uint32_t group)
{
    while (p->sums.count <= group)
        ARRAY_PUSH(p->sums, (struct group_sums){0});
    return &p->sums.at[group].on_lane;
}

static void add_level(struct profiler *p, uint32_t id, const struct level *above)
{
    const struct level *level = trace_level(p->trace, id);
    struct index_range range = selection_window_states(p->selection, level);
    for (size_t i = range.first; i < range.last; i++) {
        time_ns length = clipped_length(p->selection, level, i);
        uint32_t outer = above && selection_has_state(p->selection, above, level_parent(level, i))
                             ? profile_group_of(p->groups, above, level_parent(level, i))
                             : NO_ID;
        if (outer != NO_ID)
            on_lane(p, outer)->own -= (double)length;
        uint32_t group = selection_has_state(p->selection, level, i)
                             ? profile_group_of(p->groups, level, i)
                             : NO_ID;
        if (group == NO_ID)
            continue;
        if (on_lane(p, group)->calls == 0)
            ARRAY_PUSH(p->used, group);
        add_call(on_lane(p, group), (struct state_ref){id, (uint32_t)i}, length);
    }
}

/* A function has the waiting of its calls, whether or not the filter keeps those. */
static void add_wait(struct profiler *p, const struct wait *wait)
{
    double time = (double)selection_wait_time(p->selection, wait);
    if (time > 0)
        on_lane(p, profile_group_of(p->groups, trace_level(p->trace, wait->call.level),
                                    wait->call.index))
            ->waiting += time;
    time = p->groups->axis == PROFILE_BY_PATH
               ? (double)span_length(selection_clip(p->selection, wait->span))
               : 0;
    for (struct state_ref outer = wait->call;
         time > 0 && state_exists(outer = trace_state_parent(p->trace, outer));) {
        const struct level *level = trace_level(p->trace, outer.level);
        if (selection_has_state(p->selection, level, outer.index))
            on_lane(p, profile_group_of(p->groups, level, outer.index))->waiting += time;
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

static void merge_lane(struct group_sums *sums, uint32_t container)
{
    struct profile_row *row = &sums->in_all;
    double total = sums->on_lane.total;
    bool first = sums->lanes++ == 0;
    row->lane_least = first ? total : fmin(row->lane_least, total);
    if (first || total > row->lane_most) {
        row->lane_most = total;
        row->most_on = container;
    }
    merge(row, &sums->on_lane);
    sums->on_lane = (struct profile_row){0};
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
        add_wait(p, wait);
    struct profile_row row = {.id = id, .longest_state = NO_STATE};
    ARRAY_EACH (group, p->used) {
        merge(&row, on_lane(p, *group));
        merge_lane(&p->sums.at[*group], id);
    }
    p->used.count = 0;
    struct span active = selection_clip(p->selection, line->life);
    row.share = life > 0 ? row.own / life / (double)container->tracks.count : 0;
    row.computing = (double)interval_set_time(&line->computing, active);
    row.in_mpi =
        (double)(span_length(active) - interval_set_time(&line->tracer, active)) - row.computing;
    if (p->waits->ranks.count == 0) /* without MPI, time outside it means nothing */
        row.in_mpi = row.computing = NAN;
    return row;
}

static void list_groups(const struct profiler *p, profile_rows *rows)
{
    for (uint32_t id = 0; id < p->sums.count; id++) {
        struct profile_row row = p->sums.at[id].in_all;
        uint32_t lanes = p->sums.at[id].lanes;
        if (row.calls == 0)
            continue;
        struct population all =
            p->populations[trace_value(p->trace, p->groups->list.at[id].value)->type];
        row.id = id;
        row.share = all.life > 0 ? row.own / all.life : 0;
        row.lane_least = lanes < all.lanes ? 0 : row.lane_least;
        row.lane_mean = row.total / MAX(all.lanes, lanes);
        ARRAY_PUSH(*rows, row);
    }
}

static double own_time(const struct profile_row *row)
{
    return row->own;
}

static double total_time(const struct profile_row *row)
{
    return row->total;
}

struct profile profile_make(const struct waits *waits, const struct selection *selection,
                            enum profile_axis axis)
{
    const struct trace *trace = selection->trace;
    struct profile profile = {.groups = profile_groups_make(trace, axis)};
    struct profiler p = {.waits = waits,
                         .selection = selection,
                         .trace = trace,
                         .groups = &profile.groups,
                         .populations = NEW(struct population, trace_type_count(trace))};
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (!selection_has_container(selection, id) ||
            trace_container(trace, id)->tracks.count == 0)
            continue;
        struct profile_row lane = add_container(&p, id);
        if (axis == PROFILE_BY_RANK)
            ARRAY_PUSH(profile.rows, lane);
    }
    if (axis != PROFILE_BY_RANK) {
        list_groups(&p, &profile.rows);
        profile_sort(&profile, axis == PROFILE_BY_PATH ? total_time : own_time);
    }
    free(p.populations);
    ARRAY_FREE(p.sums);
    ARRAY_FREE(p.used);
    return profile;
}

void profile_free(struct profile *profile)
{
    profile_groups_free(&profile->groups);
    ARRAY_FREE(profile->rows);
    *profile = (struct profile){0};
}
