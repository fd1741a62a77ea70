/* Divides each container's life into calls and computing, and picks one container for each rank. */
#include "analysis/waits_internal.h"

#include "base/pair_map.h"

#include "model/query/track_walk.h"

static void note_call(struct survey *survey, struct roster *roster, struct state_ref call)
{
    enum call_kind kind = waits_call_kind(survey->waits, call);
    struct guesses *guesses = &survey->waits->guesses;
    if (call_is_collective(kind))
        ARRAY_PUSH(roster->collectives, call);
    else if (kind == CALL_POST)
        ARRAY_PUSH(roster->posts, call);
    if (kind == CALL_BLOCKING_SEND) {
        guesses->blocking_sends++;
        guesses->unnamed += trace_state_operation(survey->trace, call) == OP_UNNAMED;
    }
}

/* Returns the last call. */
static struct state_ref walk_calls(struct survey *survey, const struct selection *all, uint32_t id,
                                   uint32_t track)
{
    struct timeline *line = &survey->waits->timelines[id];
    struct track_walk walk = track_walk_begin(all, track);
    struct state_ref last = NO_STATE;
    time_ns free_from = line->life.from;
    bool in_call = false;
    while (track_walk_next(&walk) && (!walk.opens || survey_step(survey))) {
        if (in_call) {
            in_call = !state_equals(walk.state, last);
        } else if (walk.opens && waits_call_kind(survey->waits, walk.state) != CALL_NONE) {
            struct span span = trace_state_span(survey->trace, walk.state);
            interval_set_add(&line->computing, (struct span){free_from, span.from});
            note_call(survey, &survey->rosters[id], walk.state);
            line->calls++;
            free_from = span.to;
            last = walk.state;
            in_call = true;
        }
    }
    track_walk_free(&walk);
    return last;
}

static void survey_container(struct survey *survey, const struct selection *all, uint32_t id)
{
    const struct container *container = trace_container(survey->trace, id);
    struct timeline *line = &survey->waits->timelines[id];
    struct state_ref last = NO_STATE;
    line->life = container->life;
    if (container->tracks.count > 0 &&
        trace_track(survey->trace, container->tracks.at[0])->has_calls)
        last = walk_calls(survey, all, id, container->tracks.at[0]);
    time_ns free_from =
        state_exists(last) ? trace_state_span(survey->trace, last).to : line->life.from;
    if (state_exists(last) && waits_call_kind(survey->waits, last) == CALL_FINALIZE)
        line->life.to = free_from;
    interval_set_add(&line->computing, (struct span){free_from, line->life.to});
}

static void choose_ranks(struct waits *waits)
{
    const struct trace *trace = waits->trace;
    struct pair_map place_of = {0};
    uint64_t calls = 0;
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        bool ranked = container->rank != NO_RANK;
        calls += waits->timelines[id].calls;
        if (waits->timelines[id].calls == 0 && !(ranked && container->tracks.count > 0))
            continue;
        uint32_t *place = pair_map_at(&place_of, ranked, ranked ? (uint32_t)container->rank : id);
        if (*place == NO_ID) {
            *place = (uint32_t)waits->ranks.count;
            ARRAY_PUSH(waits->ranks, id);
        } else if (waits->timelines[id].calls > waits->timelines[waits->ranks.at[*place]].calls) {
            waits->ranks.at[*place] = id;
        }
    }
    waits->ranks.count = calls > 0 ? waits->ranks.count : 0;
    pair_map_free(&place_of);
}

void survey_calls(struct survey *survey)
{
    struct selection *all = selection_new(survey->trace, "", &(struct filter_error){0});
    for (uint32_t id = 0; id < trace_container_count(survey->trace); id++)
        survey_container(survey, all, id);
    selection_free(all);
    choose_ranks(survey->waits);
}
