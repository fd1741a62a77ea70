#include "model/build/warp.h"

#include "base/search.h"
#include "base/text.h"
#include "model/build/facts.h"
#include "model/query/track_walk.h"

#include <math.h>

struct warp {
    struct trace *trace;
    const struct time_maps *maps;
    struct span **spans; /* the new ones, by level and state */
};

/* `passed` knots lie at or before the time. */
static time_ns between_knots(const time_map *map, size_t passed, time_ns at)
{
    if (map->count == 0)
        return at;
    const struct knot *left = &map->at[passed > 0 ? passed - 1 : 0];
    if (passed == 0 || passed == map->count || at == left->at)
        return CLAMP(left->moved_to + CLAMP(at - left->at, TIME_MIN, TIME_MAX), TIME_MIN, TIME_MAX);
    const struct knot *right = left + 1;
    time_ns before = right->at - left->at;
    time_ns after = right->moved_to - left->moved_to;
    return left->moved_to +
           (before == after
                ? at - left->at
                : MIN(after, llround((double)(at - left->at) / (double)before * (double)after)));
}

static const time_map *map_of(const struct warp *w, uint32_t container)
{
    return &w->maps->maps.at[w->maps->map_of[container]];
}

static time_ns moved(const struct warp *w, uint32_t container, time_ns at)
{
    const time_map *map = map_of(w, container);
    return between_knots(map, SEARCH_ARRAY(*map, at + 1), at);
}

/* Knots at this very instant are passed up to the end of a call that is still to close. */
static size_t pass_knots(const struct warp *w, const struct track_walk *walk, size_t passed,
                         time_ns at)
{
    const time_map *map = map_of(w, walk->track->container);
    for (; passed < map->count && map->at[passed].at <= at; passed++) {
        struct state_ref ends = map->at[passed].ends;
        if (map->at[passed].at < at || !state_exists(ends) ||
            &w->trace->tracks.at[w->trace->levels.at[ends.level].track] != walk->track)
            continue;
        return passed + (!walk->opens && state_equals(ends, walk->state));
    }
    return passed;
}

static void move_track(struct warp *w, const struct selection *everything, uint32_t track)
{
    struct track_walk walk = track_walk_begin(everything, track);
    size_t passed = 0;
    time_ns latest = TIME_MIN;
    while (track_walk_next(&walk)) {
        struct span span = trace_state_span(w->trace, walk.state);
        struct span *new_span = &w->spans[walk.state.level][walk.state.index];
        time_ns at = walk.opens ? span.from : span.to;
        passed = pass_knots(w, &walk, passed, at);
        latest = MAX(latest, between_knots(map_of(w, walk.track->container), passed, at));
        *(walk.opens ? &new_span->from : &new_span->to) = latest;
    }
    track_walk_free(&walk);
}

static time_ns moved_half(const struct warp *w, const struct link_half *half, enum side side)
{
    if (!state_exists(half->state))
        return moved(w, half->container, half->at);
    struct span before = trace_state_span(w->trace, half->state);
    struct span after = w->spans[half->state.level][half->state.index];
    if (half->at == before.from && (side == SEND || before.from < before.to))
        return after.from;
    return half->at == before.to ? after.to
                                 : CLAMP(moved(w, half->container, half->at), after.from, after.to);
}

struct link_end {
    struct link_half half;
    struct request request;
};

/* Each message keeps its own label. */
static void move_ends(const struct warp *w)
{
    const struct moved_end *moves = w->maps->moved_ends.at;
    size_t count = w->maps->moved_ends.count;
    struct mpi_facts *facts = w->trace->mpi;
    struct link_end *ends = NEW(struct link_end, count);
    struct pair_map replaced_by = {0};
    for (size_t i = 0; i < count; i++)
        ends[i] =
            (struct link_end){trace_link(w->trace, moves[i].other).half[moves[i].side],
                              mpi_message_request(w->trace, facts, moves[i].other, moves[i].side)};
    for (size_t i = 0; i < count; i++) {
        struct link link = trace_link(w->trace, moves[i].link);
        ends[i].half.label = link.half[moves[i].side].label;
        link.half[moves[i].side] = ends[i].half;
        *(struct link_row *)table_edit(&w->trace->links, moves[i].link) = link_to_row(&link);
        facts_reserve_requests(facts, moves[i].side, moves[i].link + 1);
        facts_set_request(facts, moves[i].link, moves[i].side, ends[i].request);
        *pair_map_at(&replaced_by, moves[i].other, moves[i].side) = moves[i].link;
    }
    ARRAY_EACH (probe, facts->probes)
        if (pair_map_get(&replaced_by, probe->link, RECEIVE) != NO_ID)
            probe->link = pair_map_get(&replaced_by, probe->link, RECEIVE);
    pair_map_free(&replaced_by);
    free(ends);
}

static void free_sends(const struct warp *w)
{
    struct mpi_facts *facts = w->trace->mpi;
    ARRAY_EACH (link, w->maps->freed_sends) {
        struct request send = mpi_message_request(w->trace, facts, *link, SEND);
        send.needs_receiver = false;
        facts_reserve_requests(facts, SEND, trace_link_count(w->trace));
        facts_set_request(facts, *link, SEND, send);
    }
}

static void move_links(const struct warp *w)
{
    struct table *links = &w->trace->links;
    for (uint32_t id = 0; id < links->count; id++) {
        struct link link = trace_link(w->trace, id);
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (link_has(&link, side))
                link.half[side].at = moved_half(w, &link.half[side], side);
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (!link_has(&link, side))
                link.half[side].at = link.half[side_opposite(side)].at;
        *(struct link_row *)table_edit(links, id) = link_to_row(&link);
        if ((id + 1) % BLOCK_ROWS == 0 || id + 1 == links->count)
            table_seal_block(links, id / BLOCK_ROWS, (struct slice){0});
    }
    link_order_clear(w->trace->link_order);
}

static void replace_spans(struct level *level, const struct span *spans)
{
    struct table old = level->states;
    level->states = table_new(old.layout, old.store);
    ARRAY_EACH (path, level->paths)
        *path = (struct path){.value = path->value, .parent = path->parent};
    for (size_t i = 0; i < old.count; i++) {
        struct state_row *state = TABLE_APPEND(&level->states, struct state_row);
        table_read(&old, i, state);
        state->start = spans[i].from;
        state->length = span_length(spans[i]);
        if ((i + 1) % BLOCK_ROWS == 0 || i + 1 == old.count)
            level_seal_last(level);
    }
    table_clear(&old);
}

/* Steps that come to share an instant become one, as they do in a load. */
static void move_variable(const struct warp *w, struct variable *variable)
{
    struct table old = variable->steps;
    variable->steps = table_new(old.layout, old.store);
    for (size_t i = 0; i < old.count; i++) {
        struct step *last = (struct step *)(void *)variable->steps.last;
        struct step step;
        table_read(&old, i, &step);
        step.at = moved(w, variable->container, step.at);
        step.area = last ? last->area + last->value * (double)(step.at - last->at) : 0;
        *(last && last->at == step.at ? last : TABLE_APPEND(&variable->steps, struct step)) = step;
    }
    table_seal(&variable->steps);
    table_clear(&old);
}

static void move_container(const struct warp *w, uint32_t id)
{
    struct trace *trace = w->trace;
    struct container *container = &trace->containers.at[id];
    const time_map *map = map_of(w, id);
    struct span life = container->life;
    container->life = (struct span){
        between_knots(map,
                      MIN(SEARCH_ARRAY(*map, life.from) + 1, SEARCH_ARRAY(*map, life.from + 1)),
                      life.from),
        moved(w, id, life.to)};
    trace->span = (struct span){MIN(trace->span.from, container->life.from),
                                MAX(trace->span.to, container->life.to)};
    for (size_t i = 0; i < container->events.count; i++) {
        struct event *event = table_edit(&container->events, i);
        event->at = moved(w, id, event->at);
    }
    table_seal(&container->events);
    ARRAY_EACH (variable, container->variables)
        move_variable(w, &trace->variables.at[*variable]);
}

static void move_iterations(const struct warp *w, struct iterations *iterations)
{
    size_t width = iterations->count + 1;
    if (iterations->count == 0)
        return;
    time_ns *whole = iterations->edges.at;
    bool *is_moved = NEW(bool, iterations->edges.count / width);
    for (size_t k = 0; k < width; k++)
        whole[k] = k == 0 ? TIME_MAX : TIME_MIN;
    ARRAY_EACH (lane, w->trace->mpi->rank_lanes) {
        uint32_t row = iterations->row_of[*lane];
        for (size_t k = 0; row > 0 && !is_moved[row] && k < width; k++) {
            time_ns at = whole[row * width + k] = moved(w, *lane, whole[row * width + k]);
            whole[k] = k == 0 ? MIN(whole[k], at) : MAX(whole[k], at);
        }
        is_moved[row] = true;
    }
    free(is_moved);
}

static void move_notes(const struct warp *w)
{
    struct trace *trace = w->trace;
    ARRAY_EACH (problem, trace->problems)
        problem->at =
            problem->container != NO_ID ? moved(w, problem->container, problem->at) : problem->at;
    for (struct anomaly *each = trace->anomalies; each < trace->anomalies + ANOMALY_KINDS; each++)
        if (each->count > 0 && each->first.container != NO_ID)
            each->first.at = moved(w, each->first.container, each->first.at);
    ARRAY_EACH (call, trace->mpi->long_calls) {
        time_ns to = state_exists(call->last) ? trace_state_span(trace, call->last).to
                                              : moved(w, call->container, call->span.to);
        call->span = (struct span){MIN(moved(w, call->container, call->span.from), to), to};
    }
    move_iterations(w, &trace->mpi->iterations);
}

static void mark_predicted(struct trace *trace, const char *changes)
{
    struct buffer text = {0};
    if (trace->predicted)
        buffer_printf(&text, "%s; ", trace->predicted);
    text_add_clean(&text, slice_of(changes));
    trace->predicted = trace_name(trace, intern_add(&trace->names, buffer_slice(&text)));
    buffer_free(&text);
}

void trace_warp(struct trace *trace, const struct time_maps *maps, const char *changes)
{
    struct warp w = {
        .trace = trace, .maps = maps, .spans = NEW(struct span *, trace->levels.count)};
    struct selection *everything = selection_new(trace, "", &(struct filter_error){0});
    ARRAY_EACH (level, trace->levels)
        w.spans[level->id] = NEW(struct span, level_count(level));
    for (uint32_t track = 0; track < trace->tracks.count; track++)
        move_track(&w, everything, track);
    selection_free(everything);
    free_sends(&w);
    move_ends(&w);
    move_links(&w);
    ARRAY_EACH (level, trace->levels) {
        replace_spans(level, w.spans[level->id]);
        free(w.spans[level->id]);
    }
    free(w.spans);
    trace->span = (struct span){TIME_MAX, TIME_MIN};
    for (uint32_t id = 0; id < trace->containers.count; id++)
        move_container(&w, id);
    trace->containers.at[ROOT].life = trace->span;
    move_notes(&w);
    mark_predicted(trace, changes);
}
