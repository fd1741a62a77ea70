#include "analysis/profile.h"

#include "analysis/diagnosis.h"
#include "model/query/track_walk.h"

#include <assert.h>
#include <math.h>

/* The lanes that have states of one type. */
struct population {
    double lives[2]; /* of the first such lane of each rank, and of its other threads */
    uint32_t ranks;
    uint32_t last_rank; /* the rank that was counted last, by its first container */
};

struct group_sums {
    struct profile_row on_lane; /* of the current container */
    struct profile_row in_all;
    double on_rank; /* its total on the current rank */
    uint32_t ranks; /* the number of ranks that have the group */
    uint32_t open;  /* how many of its states are open, in a walk through a track */
    bool is_on_rank;
    bool is_on[2]; /* the two sorts of lane that a population has */
};

struct profiler {
    const struct waits *waits;
    const struct selection *selection;
    const struct trace *trace;
    struct profile_groups *groups;
    ARRAY(struct group_sums) sums; /* by group */
    ARRAY(uint32_t) used;          /* the groups with a call on the current container */
    ARRAY(uint32_t) used_on_rank;
    uint32_t rank;                  /* the first container of the current one */
    bool is_other_thread;           /* the current container is not the first of its rank */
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
    row->lengths += (double)length;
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

/* A recursive call must not count twice, so this subtracts each state that is nested in one of its
 * own group from that group's total. Returns the time of all nested states. */
static double discount_nested(struct profiler *p, uint32_t track)
{
    double nested = 0;
    size_t open = 0;
    struct track_walk walk = track_walk_begin(p->selection, track);
    while (track_walk_next(&walk)) {
        const struct level *level = trace_level(p->trace, walk.state.level);
        uint32_t group = profile_group_of(p->groups, level, walk.state.index);
        if (group == NO_ID)
            continue;
        assert(p->sums.at);
        struct group_sums *sums = &p->sums.at[group];
        if (!walk.opens) {
            open--;
            sums->open--;
            continue;
        }
        double length = (double)clipped_length(p->selection, level, walk.state.index);
        nested += open++ > 0 ? length : 0;
        sums->on_lane.total -= sums->open++ > 0 ? length : 0;
    }
    track_walk_free(&walk);
    return nested;
}

/* A function includes the waiting of its calls, even if the filter hides those calls. */
static void add_wait(struct profiler *p, const struct wait *wait)
{
    double time = (double)selection_wait_time(p->selection, wait);
    uint32_t group = time > 0 ? profile_group_of(p->groups, trace_level(p->trace, wait->call.level),
                                                 wait->call.index)
                              : NO_ID;
    if (group != NO_ID)
        on_lane(p, group)->waiting += time;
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
    into->lengths += part->lengths;
    into->own += part->own;
    into->waiting += part->waiting;
}

static void merge_lane(struct profiler *p, uint32_t group)
{
    struct group_sums *sums = &p->sums.at[group];
    if (!sums->is_on_rank)
        ARRAY_PUSH(p->used_on_rank, group);
    sums->is_on_rank = sums->is_on[p->is_other_thread] = true;
    sums->on_rank += sums->on_lane.total;
    merge(&sums->in_all, &sums->on_lane);
    sums->on_lane = (struct profile_row){0};
}

static void end_rank(struct profiler *p)
{
    ARRAY_EACH (group, p->used_on_rank) {
        struct group_sums *sums = &p->sums.at[*group];
        struct profile_row *row = &sums->in_all;
        bool first = sums->ranks++ == 0;
        row->lane_least = first ? sums->on_rank : fmin(row->lane_least, sums->on_rank);
        if (first || sums->on_rank > row->lane_most) {
            row->lane_most = sums->on_rank;
            row->most_on = p->rank;
        }
        sums->on_rank = 0;
        sums->is_on_rank = false;
    }
    p->used_on_rank.count = 0;
}

/* A rank's threads follow it in the order of the lanes. */
static void move_to_rank_of(struct profiler *p, uint32_t container)
{
    int32_t rank = trace_container(p->trace, container)->rank;
    p->is_other_thread =
        p->rank != NO_ID && rank != NO_RANK && trace_container(p->trace, p->rank)->rank == rank;
    if (p->is_other_thread)
        return;
    end_rank(p);
    p->rank = container;
}

static void count_lane(struct profiler *p, uint32_t type, double life)
{
    struct population *all = &p->populations[p->groups->first_types[type]];
    all->lives[p->is_other_thread] += life;
    all->ranks += all->ranks == 0 || all->last_rank != p->rank;
    all->last_rank = p->rank;
}

static double time_for_threads(const struct mpi_facts *facts, uint32_t container, struct span span)
{
    struct index_range own = facts->containers[container].thread_waits;
    double time = 0;
    for (size_t i = own.first; i < own.last; i++)
        time += (double)MAX(span_length(span_clip(facts->thread_waits.at[i].span, span)), 0);
    return time;
}

static struct profile_row add_container(struct profiler *p, uint32_t id)
{
    const struct container *container = trace_container(p->trace, id);
    const struct timeline *line = &p->waits->graph->timelines[id];
    double life = (double)span_length(selection_clip(p->selection, container->life));
    double nested = 0;
    move_to_rank_of(p, id);
    ARRAY_EACH (track_id, container->tracks) {
        const struct track *track = trace_track(p->trace, *track_id);
        count_lane(p, track->type, life);
        for (size_t depth = 0; depth < track->levels.count; depth++)
            add_level(p, track->levels.at[depth],
                      depth > 0 ? trace_level(p->trace, track->levels.at[depth - 1]) : NULL);
        if (track->levels.count > 1 && p->groups->axis != PROFILE_BY_PATH)
            nested += discount_nested(p, *track_id);
    }
    ARRAY_EACH (wait, p->waits->lanes[id].waits)
        add_wait(p, wait);
    struct profile_row row = {.id = id, .longest_state = NO_STATE};
    ARRAY_EACH (group, p->used) {
        merge(&row, on_lane(p, *group));
        merge_lane(p, *group);
    }
    p->used.count = 0;
    row.total = row.lengths - nested;
    struct span active = span_clip(selection_clip(p->selection, line->life), container->life);
    row.share = life > 0 ? row.own / life / (double)container->tracks.count : 0;
    row.computing = (double)interval_set_time(&line->computing, active);
    row.in_mpi = (double)(span_length(active) - interval_set_time(&line->tracer, active)) -
                 row.computing - time_for_threads(p->waits->facts, id, active);
    if (p->waits->ranks.count == 0) /* without MPI, time outside it means nothing */
        row.in_mpi = row.computing = NAN;
    return row;
}

static void list_groups(const struct profiler *p, profile_rows *rows)
{
    for (uint32_t id = 0; id < p->sums.count; id++) {
        struct profile_row row = p->sums.at[id].in_all;
        uint32_t ranks = p->sums.at[id].ranks;
        if (row.calls == 0)
            continue;
        struct population all =
            p->populations
                [p->groups->first_types[trace_value(p->trace, p->groups->list.at[id].value)->type]];
        row.id = id;
        if (row.waiting == 0 &&
            waits_are_hidden_in(p->waits,
                                trace_value(p->trace, p->groups->list.at[id].value)->operation))
            row.waiting = NAN;
        row.share = row.own / fmax(all.lives[0] + all.lives[1], 1);
        row.inclusive = row.total / fmax(p->sums.at[id].is_on[0] * all.lives[0] +
                                             p->sums.at[id].is_on[1] * all.lives[1],
                                         1);
        row.is_of_other_threads = !p->sums.at[id].is_on[0];
        row.lane_least = ranks < all.ranks ? 0 : row.lane_least;
        row.lane_mean = row.total / MAX(all.ranks, ranks);
        ARRAY_PUSH(*rows, row);
    }
}

static double own_time(const struct profile_row *row)
{
    return row->own;
}

static double inclusive_share(const struct profile_row *row)
{
    return row->inclusive;
}

struct profile profile_make(const struct waits *waits, const struct selection *selection,
                            enum profile_axis axis, struct watch *watch)
{
    const struct trace *trace = selection->trace;
    struct profile profile = {.groups = profile_groups_make(trace, axis)};
    struct profiler p = {.waits = waits,
                         .selection = selection,
                         .trace = trace,
                         .groups = &profile.groups,
                         .rank = NO_ID,
                         .populations = NEW(struct population, trace_type_count(trace))};
    for (size_t position = 0; position < trace_container_count(trace) &&
                              watch_report(watch, position, trace_container_count(trace));
         position++) {
        uint32_t id = trace_container_at(trace, position);
        if (!selection_has_container(selection, id) ||
            trace_container(trace, id)->tracks.count == 0)
            continue;
        struct profile_row lane = add_container(&p, id);
        if (axis == PROFILE_BY_RANK)
            ARRAY_PUSH(profile.rows, lane);
    }
    end_rank(&p);
    if (axis != PROFILE_BY_RANK) {
        list_groups(&p, &profile.rows);
        profile_sort(&profile, axis == PROFILE_BY_PATH ? inclusive_share : own_time);
    }
    memory_free(p.populations);
    ARRAY_FREE(p.sums);
    ARRAY_FREE(p.used);
    ARRAY_FREE(p.used_on_rank);
    return profile;
}

void profile_free(struct profile *profile)
{
    profile_groups_free(&profile->groups);
    ARRAY_FREE(profile->rows);
    *profile = (struct profile){0};
}
