/* Replays the selected records into a builder, under their new times. */
#include "model/derive/derive.h"

#include "base/text.h"
#include "model/build/builder_internal.h"
#include "model/query/kept_facts.h"
#include "model/query/track_walk.h"

#include <assert.h>

/* What became of the states of one level that touch the window. */
struct moved_level {
    size_t first;
    struct table states; /* of state_refs */
};

struct deriver {
    const struct selection *selection;
    const struct time_maps *times;
    const struct trace *old;
    struct builder *builder;
    bool is_whole;
    uint32_t *container_of,
        *label_of; /* by old id; NO_ID for one that is left out, or not yet made */
    struct pair_map fields_of;
    struct moved_level *levels; /* unused for a whole trace */
    struct kept_facts kept;
    struct watch watch;
};

static const struct row_layout moved_layout = {
    .columns = 2,
    .row_size = sizeof(struct state_ref),
    .offsets = {0, offsetof(struct state_ref, index), sizeof(struct state_ref)}};

static time_ns new_time(const struct deriver *d, uint32_t container, time_ns at)
{
    return d->times ? time_maps_move(d->times, container, at)
                    : CLAMP(at, d->selection->window.from, d->selection->window.to);
}

/* A subset must not carry the texts of what it leaves out. */
static uint32_t new_fields(struct deriver *d, uint32_t set)
{
    if (d->is_whole || set == NO_ID)
        return set;
    uint32_t *own = pair_map_at(&d->fields_of, set, 0);
    if (*own == NO_ID)
        *own = text_table_add(&d->builder->trace->fields.sets,
                              text_table_get(&d->old->fields.sets, set));
    return *own;
}

static struct state_ref new_state(const struct deriver *d, struct state_ref state)
{
    if (d->is_whole || !state_exists(state))
        return state;
    const struct moved_level *level = &d->levels[state.level];
    struct state_ref moved = NO_STATE;
    if (state.index - level->first < level->states.count)
        table_read(&level->states, state.index - level->first, &moved);
    return moved;
}

static void note_move(struct deriver *d, struct state_ref from, struct state_ref to)
{
    struct moved_level *level = &d->levels[from.level];
    level->first = level->states.count == 0 ? from.index : level->first;
    while (level->first + level->states.count < from.index)
        *TABLE_APPEND(&level->states, struct state_ref) = NO_STATE;
    *TABLE_APPEND(&level->states, struct state_ref) = to;
}

/* A container starts at the first knot of its instant, before any call of no length there. */
static time_ns new_start(const struct deriver *d, uint32_t id)
{
    time_ns at = trace_container(d->old, id)->life.from;
    const struct knot *first = d->times ? &d->times->knots.at[d->times->knots_of[id].first] : NULL;
    return first && first->at == at ? first->moved_to : new_time(d, id, at);
}

static void create_containers(struct deriver *d)
{
    uint32_t count = trace_container_count(d->old);
    d->container_of[ROOT] = ROOT;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t id = d->is_whole ? i : trace_container_at(d->old, i);
        if (d->selection->containers[id] != ABSENT)
            d->container_of[id] = builder_add_container(d->builder, slice_of(""), ROOT);
    }
    for (uint32_t position = 1; position < count; position++) {
        uint32_t id = trace_container_at(d->old, position);
        const struct container *old = trace_container(d->old, id);
        if (d->container_of[id] == NO_ID)
            continue;
        builder_create_container(d->builder,
                                 (struct record){new_start(d, id), d->container_of[id], old->type,
                                                 new_fields(d, old->fields)},
                                 slice_of(old->name), d->container_of[old->parent]);
        builder_set_rank(d->builder, d->container_of[id], old->rank);
    }
}

/* Children end before their parents, which would end them too. */
static void end_containers(struct deriver *d)
{
    for (size_t position = trace_container_count(d->old); position-- > 1;) {
        uint32_t id = trace_container_at(d->old, position);
        if (d->container_of[id] != NO_ID)
            builder_end_container(d->builder, d->container_of[id],
                                  new_time(d, id, trace_container(d->old, id)->life.to));
    }
    if (d->is_whole) {
        build_touch(d->builder, ROOT, new_start(d, ROOT));
        build_touch(d->builder, ROOT, new_time(d, ROOT, d->old->span.to));
    }
}

static uint32_t new_track(struct deriver *d, uint32_t id)
{
    const struct track *track = trace_track(d->old, id);
    return builder_track(d->builder, (struct record){.container = d->container_of[track->container],
                                                     .type = track->type});
}

/* The knots at this very instant are passed up to the end of a call that is still to close. */
static size_t pass_knots(const struct deriver *d, const struct track_walk *walk, size_t passed,
                         time_ns at)
{
    struct index_range own = d->times->knots_of[walk->track->container];
    const struct knot *knots = d->times->knots.at + own.first;
    for (; passed < own.last - own.first && knots[passed].at <= at; passed++) {
        struct state_ref ends = knots[passed].ends;
        if (knots[passed].at == at && state_exists(ends) &&
            trace_track(d->old, trace_level(d->old, ends.level)->track) == walk->track)
            return passed + (!walk->opens && state_equals(ends, walk->state));
    }
    return passed;
}

static void open_state(struct deriver *d, uint32_t track, time_ns at, struct state_ref old,
                       const struct state_row *row)
{
    uint32_t value = level_path(trace_level(d->old, old.level), row->path).value;
    uint32_t details = NO_ID;
    if (row->details != NO_ID)
        details = builder_add_call_details(
            d->builder, kept_details(&d->kept, old, d->old->mpi->details.at[row->details]));
    struct state_ref moved =
        builder_push_on_track(d->builder, track, at, value, new_fields(d, row->opening), details);
    if (row->line != NO_ID)
        builder_set_call_line(d->builder, moved, row->line);
    if (!d->is_whole)
        note_move(d, old, moved);
}

static void copy_track(struct deriver *d, uint32_t id)
{
    uint32_t track = new_track(d, id);
    struct track_walk walk = track_walk_begin(d->selection, id);
    size_t passed = 0;
    for (time_ns latest = TIME_MIN; track_walk_next(&walk);) {
        struct state_row row;
        table_read(&trace_level(d->old, walk.state.level)->states, walk.state.index, &row);
        time_ns at = walk.opens ? row.start : row.start + row.length;
        passed = d->times ? pass_knots(d, &walk, passed, at) : 0;
        at = d->times ? time_maps_move_past(d->times, walk.track->container, passed, at)
                      : new_time(d, 0, at);
        latest = MAX(latest, at);
        if (walk.opens)
            open_state(d, track, latest, walk.state, &row);
        else
            builder_pop_on_track(d->builder, track, latest, new_fields(d, row.closing));
    }
    track_walk_free(&walk);
}

static void copy_variable(struct deriver *d, const struct variable *variable)
{
    struct span window = d->selection->window;
    size_t last = variable_first_step(variable, window.to + 1);
    for (size_t i = MAX(variable_first_step(variable, window.from), 1) - 1; i < last; i++) {
        struct step step = variable_step(variable, i);
        if (selection_has_span(d->selection, trace_step_span(d->old, variable, i)))
            builder_change_variable(d->builder,
                                    (struct record){new_time(d, variable->container, step.at),
                                                    d->container_of[variable->container],
                                                    variable->type, new_fields(d, step.fields)},
                                    step.value, false);
    }
}

static void copy_contents(struct deriver *d, uint32_t id)
{
    const struct container *container = trace_container(d->old, id);
    ARRAY_EACH (track, container->tracks)
        copy_track(d, *track);
    ARRAY_EACH (variable, container->variables)
        copy_variable(d, trace_variable(d->old, *variable));
    size_t last = container_first_event(container, d->selection->window.to + 1);
    for (size_t i = container_first_event(container, d->selection->window.from); i < last; i++) {
        struct event event = container_event(container, i);
        builder_add_event(d->builder,
                          (struct record){.at = new_time(d, id, event.at),
                                          .container = d->container_of[id],
                                          .fields = new_fields(d, event.fields)},
                          event.value);
    }
}

static uint32_t new_label(struct deriver *d, uint32_t id)
{
    if (d->label_of[id] == NO_ID) {
        struct link_label label = *trace_label(d->old, id);
        label.owner = d->container_of[label.owner] != NO_ID ? d->container_of[label.owner] : ROOT;
        label.fields = new_fields(d, label.fields);
        d->label_of[id] = builder_label(d->builder, &label);
    }
    return d->label_of[id];
}

/* An end on the edge of its call stays there. */
static time_ns new_time_of_half(const struct deriver *d, struct link_half half, enum side side)
{
    if (!d->times || !state_exists(half.state))
        return new_time(d, half.container, half.at);
    struct span before = trace_state_span(d->old, half.state);
    struct span after = trace_state_span(d->builder->trace, half.state);
    if (half.at == before.from && (side == SEND || before.from < before.to))
        return after.from;
    return half.at == before.to ? after.to
                                : CLAMP(new_time(d, half.container, half.at), after.from, after.to);
}

/* The link whose call holds this end now. */
static uint32_t holder_of(const struct deriver *d, uint32_t link, enum side side)
{
    return d->times ? time_maps_end_of(d->times, link, side) : link;
}

static struct link_half new_half(struct deriver *d, uint32_t id, const struct link *link,
                                 enum side side)
{
    uint32_t holder = holder_of(d, id, side);
    struct link_half half = holder == id ? link->half[side] : trace_link(d->old, holder).half[side];
    return (struct link_half){new_time_of_half(d, half, side), d->container_of[half.container],
                              new_label(d, link->half[side].label), new_state(d, half.state)};
}

static struct request new_request(const struct deriver *d, struct request request)
{
    request.post = new_state(d, request.post);
    request.completion = new_state(d, request.completion);
    return request;
}

static void copy_link(struct deriver *d, uint32_t id, const struct link *link)
{
    enum side first = link_has(link, SEND) ? SEND : RECEIVE;
    uint32_t own = builder_start_link(d->builder, first, new_half(d, id, link, first));
    build_set_key(
        d->builder, own,
        d->is_whole || link->key == NO_ID
            ? link->key
            : text_table_add(&d->builder->trace->keys, text_table_get(&d->old->keys, link->key)));
    struct request request;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        if (!kept_request(&d->kept, holder_of(d, id, side), side, &request))
            continue;
        if (side == SEND && d->times && d->times->is_eager) {
            request.needs_receiver = !d->times->is_eager[id];
            request.unknown_protocol = false;
        }
        builder_state_request(d->builder, own, side, new_request(d, request));
    }
    if (link_is_paired(link)) /* last, since it may seal the requests' blocks */
        builder_end_link(d->builder, own, new_half(d, id, link, RECEIVE),
                         (struct origin){.kind = ORIGIN_FILE});
}

static void copy_records(struct deriver *d)
{
    uint32_t containers = trace_container_count(d->old);
    uint32_t links = trace_link_count(d->old);
    struct link link;
    struct request request;
    for (uint32_t id = 0; id < containers && watch_report(&d->watch, id, containers); id++)
        if (selection_has_container(d->selection, id))
            copy_contents(d, id);
    watch_next_part(&d->watch);
    for (uint32_t id = 0;
         watch_loop(&d->watch, id, links) && selection_next_link(d->selection, &id, &link); id++)
        if (d->is_whole || link_is_paired(&link))
            copy_link(d, id, &link);
    for (uint32_t id = 0; id < trace_stated_collective_request_count(d->old); id++)
        if (kept_collective_request(&d->kept, id, &request))
            builder_state_collective_request(d->builder, new_request(d, request));
}

static void begin_whole(struct deriver *d)
{
    build_share_texts(d->builder->trace, d->old);
    create_containers(d);
    for (uint32_t id = 0; id < trace_track_count(d->old); id++)
        new_track(d, id);
    ARRAY_EACH (level, d->old->levels)
        build_level(d->builder->trace, level->track, level->depth);
}

/* What the original's problems say of the run, its subset says in notes. */
static void begin_subset(struct deriver *d)
{
    struct trace *subset = d->builder->trace;
    struct buffer text = {0};
    subset->is_replay = subset->partial = false;
    subset->dialect = NULL;
    subset->actions = 0;
    for (enum note note = 0; note < NOTES; note++)
        if (selection_note(&text, d->selection, note))
            builder_set_note(d->builder, note, buffer_slice(&text));
    buffer_free(&text);
    d->levels = NEW(struct moved_level, trace_level_count(d->old));
    for (uint32_t level = 0; level < trace_level_count(d->old); level++)
        d->levels[level].states = table_new(&moved_layout, subset->store);
    create_containers(d);
}

static void move_problem(const struct deriver *d, struct problem *problem)
{
    if (problem->container != NO_ID)
        problem->at = new_time(d, problem->container, problem->at);
}

static const char *own_text(struct trace *trace, const char *text)
{
    return text ? trace_name(trace, intern_add(&trace->names, slice_of(text))) : NULL;
}

/* `backward` is what the builder has seen in the new times. */
static void note_clock_shifts(struct trace *trace, const struct derivation *derivation,
                              struct anomaly backward)
{
    size_t kept = 0;
    ARRAY_EACH (problem, trace->problems)
        if (problem->kind != ANOMALY_BACKWARD_LINK)
            trace->problems.at[kept++] = *problem;
    trace->problems.count = kept;
    trace->anomalies[ANOMALY_BACKWARD_LINK] = backward;
    if (backward.count > 0)
        ARRAY_PUSH(trace->problems, backward.first);
    struct anomaly *shifted = &trace->anomalies[ANOMALY_SHIFTED_CLOCK];
    shifted->count = derivation->clock_shift_count;
    for (size_t i = 0; i < MIN(shifted->count, (uint64_t)MOST_PROBLEMS); i++) {
        struct problem shift = derivation->clock_shifts[i];
        shift.text = shift.detail = own_text(trace, shift.text);
        ARRAY_PUSH(trace->problems, shift);
        shifted->first = i == 0 ? shift : shifted->first;
    }
}

static void add_machine(struct trace *trace, const struct trace *machine)
{
    uint32_t first_file = (uint32_t)trace->files.count;
    trace->platform = own_text(trace, machine->platform);
    trace->platform_name = own_text(trace, machine->platform_name);
    trace->distortion = own_text(trace, machine->distortion);
    ARRAY_EACH (file, machine->files)
        ARRAY_PUSH(trace->files, arena_copy(&trace->paths, slice_of(*file)));
    ARRAY_EACH (each, machine->problems) {
        struct problem problem = *each;
        problem.origin.file += problem.origin.kind == ORIGIN_FILE ? 0 : first_file;
        problem.text = own_text(trace, problem.text);
        problem.detail = own_text(trace, problem.detail);
        ARRAY_PUSH(trace->problems, problem);
        if (trace->anomalies[problem.kind].count++ == 0)
            trace->anomalies[problem.kind].first = problem;
    }
}

/* The problems are those of the file, and not those that the builder sees in the new times. */
static void finish_whole(const struct deriver *d, struct trace *trace,
                         const struct derivation *derivation)
{
    struct anomaly backward = trace->anomalies[ANOMALY_BACKWARD_LINK];
    build_copy_problems(trace, d->old);
    if (derivation->clock_shifts)
        note_clock_shifts(trace, derivation, backward);
    trace->distortion = d->old->distortion;
    ARRAY_EACH (problem, trace->problems)
        move_problem(d, problem);
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        if (trace->anomalies[kind].count > 0)
            move_problem(d, &trace->anomalies[kind].first);
    if (derivation->machine)
        add_machine(trace, derivation->machine);
    ARRAY_EACH (level, trace->levels)
        level->last_unfinished = d->old->levels.at[level->id].last_unfinished;
}

static void note_prediction(struct deriver *d, const struct derivation *derivation)
{
    const char *earlier = d->old->predicted;
    char *changes = text_printf("%s%s%s", earlier ? earlier : "", earlier ? "; " : "",
                                derivation->predicted_for);
    builder_set_note(d->builder, NOTE_PREDICTED, slice_of(changes));
    memory_free(changes);
}

struct trace *trace_derive(const struct derivation *derivation)
{
    const struct trace *old = derivation->selection->trace;
    struct deriver d = {
        .selection = derivation->selection,
        .times = derivation->times,
        .old = old,
        .builder = build_with_definitions(old),
        .is_whole = selection_keeps_everything(derivation->selection),
        .container_of = memory_no_ids(trace_container_count(old)),
        .label_of = memory_no_ids(trace_label_count(old)),
        .kept = kept_facts_make(derivation->selection),
        .watch = {derivation->progress, derivation->times ? "Predicting" : "Cutting", .parts = 2}};
    assert(d.is_whole || !d.times);
    if (derivation->spills_early)
        builder_spill_early(d.builder);
    if (derivation->skips_link_order)
        builder_skip_link_order(d.builder);
    builder_at(d.builder, (struct origin){.kind = ORIGIN_FILE});
    (d.is_whole ? begin_whole : begin_subset)(&d);
    if (derivation->predicted_for)
        note_prediction(&d, derivation);
    if (derivation->doubt && !old->doubt)
        builder_set_note(d.builder, NOTE_DOUBT, slice_of(derivation->doubt));
    if (derivation->caveat)
        builder_add_caveat(d.builder, slice_of(derivation->caveat));
    copy_records(&d);
    end_containers(&d);
    for (uint32_t level = 0; d.levels && level < trace_level_count(old); level++)
        table_clear(&d.levels[level].states);
    memory_free(d.levels);
    memory_free(d.container_of);
    memory_free(d.label_of);
    pair_map_free(&d.fields_of);
    kept_facts_free(&d.kept);
    if (d.watch.is_stopped) {
        builder_discard(d.builder);
        return NULL;
    }
    builder_end_input(d.builder);
    struct trace *trace = builder_finish(d.builder);
    if (d.is_whole)
        finish_whole(&d, trace, derivation);
    return trace;
}
