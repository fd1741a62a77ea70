#include "model/cut/cutter.h"

#include "model/query/track_walk.h"

static const struct row_layout moved_layout = {
    .columns = 2,
    .row_size = sizeof(struct state_ref),
    .offsets = {0, offsetof(struct state_ref, index), sizeof(struct state_ref)}};

static void create_containers(struct cutter *c)
{
    c->container_of[ROOT] = ROOT;
    for (size_t position = 1; position < trace_container_count(c->whole); position++) {
        uint32_t id = trace_container_at(c->whole, position);
        const struct container *container = trace_container(c->whole, id);
        if (c->selection->containers[id] == ABSENT)
            continue;
        struct slice name = slice_of(container->name);
        uint32_t own = c->container_of[id] =
            builder_add_container(c->builder, name, container->type);
        builder_create_container(c->builder,
                                 (struct record){selection_clip(c->selection, container->life).from,
                                                 own, container->type,
                                                 cut_fields(c, container->fields)},
                                 name, c->container_of[container->parent]);
        builder_set_rank(c->builder, own, container->rank);
    }
}

/* Children end before their parents, which would end them too. */
static void end_containers(struct cutter *c)
{
    for (size_t position = trace_container_count(c->whole); position-- > 1;) {
        uint32_t id = trace_container_at(c->whole, position);
        if (c->container_of[id] != NO_ID)
            builder_end_container(
                c->builder, c->container_of[id],
                selection_clip(c->selection, trace_container(c->whole, id)->life).to);
    }
}

static struct state_ref moved_state(const struct cutter *c, struct state_ref state)
{
    const struct moved_level *level = state_exists(state) ? &c->levels[state.level] : NULL;
    struct state_ref moved = NO_STATE;
    if (level && state.index - level->first < level->states.count)
        table_read(&level->states, state.index - level->first, &moved);
    return moved;
}

static void note_move(struct cutter *c, struct state_ref from, struct state_ref to)
{
    struct moved_level *level = &c->levels[from.level];
    level->first = level->states.count == 0 ? from.index : level->first;
    while (level->first + level->states.count < from.index)
        *TABLE_APPEND(&level->states, struct state_ref) = NO_STATE;
    *TABLE_APPEND(&level->states, struct state_ref) = to;
}

static uint32_t details_of(struct cutter *c, struct state_ref call, uint32_t id)
{
    if (id == NO_ID)
        return NO_ID;
    struct call_details details = c->whole->mpi->details.at[id];
    details.communicator = state_list_has(&c->cut_calls, call) ? NO_ID : details.communicator;
    return builder_add_call_details(c->builder, details);
}

static void copy_track(struct cutter *c, uint32_t id)
{
    const struct track *track = trace_track(c->whole, id);
    uint32_t own =
        builder_track(c->builder, (struct record){.container = c->container_of[track->container],
                                                  .type = track->type});
    struct track_walk walk = track_walk_begin(c->selection, id);
    while (track_walk_next(&walk)) {
        const struct level *level = trace_level(c->whole, walk.state.level);
        struct state_row row;
        table_read(&level->states, walk.state.index, &row);
        struct span span =
            selection_clip(c->selection, (struct span){row.start, row.start + row.length});
        if (!walk.opens) {
            builder_pop_on_track(c->builder, own, span.to, cut_fields(c, row.closing));
            continue;
        }
        struct new_state state = {level_path(level, row.path).value, cut_fields(c, row.opening),
                                  details_of(c, walk.state, row.details)};
        struct state_ref moved = builder_push_on_track(c->builder, own, span.from, state);
        if (row.line != NO_ID)
            builder_set_call_line(c->builder, moved, row.line);
        note_move(c, walk.state, moved);
    }
    track_walk_free(&walk);
}

static void copy_variable(struct cutter *c, const struct variable *variable)
{
    struct span window = c->selection->window;
    size_t last = variable_first_step(variable, window.to + 1);
    for (size_t i = MAX(variable_first_step(variable, window.from), 1) - 1; i < last; i++) {
        struct step step = variable_step(variable, i);
        if (selection_has_span(c->selection, trace_step_span(c->whole, variable, i)))
            builder_change_variable(c->builder,
                                    (struct record){MAX(step.at, window.from),
                                                    c->container_of[variable->container],
                                                    variable->type, cut_fields(c, step.fields)},
                                    step.value, false);
    }
}

static void copy_contents(struct cutter *c, uint32_t id)
{
    const struct container *container = trace_container(c->whole, id);
    ARRAY_EACH (track, container->tracks)
        copy_track(c, *track);
    ARRAY_EACH (variable, container->variables)
        copy_variable(c, trace_variable(c->whole, *variable));
    size_t last = container_first_event(container, c->selection->window.to + 1);
    for (size_t i = container_first_event(container, c->selection->window.from); i < last; i++) {
        struct event event = container_event(container, i);
        builder_add_event(c->builder,
                          (struct record){.at = event.at,
                                          .container = c->container_of[id],
                                          .fields = cut_fields(c, event.fields)},
                          event.value);
    }
}

static struct link_half moved_half(struct cutter *c, struct link_half half)
{
    struct link_label label = *trace_label(c->whole, half.label);
    label.owner = c->container_of[label.owner] != NO_ID ? c->container_of[label.owner] : ROOT;
    label.fields = cut_fields(c, label.fields);
    return (struct link_half){half.at, c->container_of[half.container],
                              builder_label(c->builder, &label), moved_state(c, half.state)};
}

static struct request moved_request(const struct cutter *c, struct request request)
{
    request.post = moved_state(c, request.post);
    request.completion = moved_state(c, request.completion);
    return request;
}

static void copy_requests(struct cutter *c, uint32_t link, uint32_t own)
{
    struct request request;
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (trace_stated_request(c->whole, link, side, &request) &&
            selection_has_call(c->selection, side == SEND ? request.completion : request.post))
            builder_state_request(c->builder, own, side, moved_request(c, request));
}

/* The states count as the first half of the work, and the links as the second. */
static bool goes_on(struct cutter *c, double fraction)
{
    c->is_stopped =
        c->is_stopped ||
        !progress_report(c->progress, (struct progress_update){.work = "Cutting out a window",
                                                               .fraction = fraction});
    return !c->is_stopped;
}

static bool goes_on_at_link(struct cutter *c, const struct link *link)
{
    enum { LINKS_PER_REPORT = 4096 };
    if (trace_link_count(c->builder->trace) % LINKS_PER_REPORT != 0)
        return true;
    struct span window = span_clip(c->selection->window, c->whole->span);
    double share =
        (double)(link_span(link).from - window.from) / (double)MAX(span_length(window), 1);
    return goes_on(c, (1 + share) / 2);
}

static void copy_links(struct cutter *c)
{
    struct link link;
    for (uint32_t id = 0; selection_next_link(c->selection, &id, &link); id++) {
        if (!link_is_paired(&link))
            continue;
        if (!goes_on_at_link(c, &link))
            return;
        uint32_t own = builder_start_link(c->builder, SEND, moved_half(c, link.half[SEND]));
        build_set_key(c->builder, own,
                      link.key == NO_ID
                          ? NO_ID
                          : text_table_add(&c->builder->trace->keys,
                                           text_table_get(&c->whole->keys, link.key)));
        builder_end_link(c->builder, own, moved_half(c, link.half[RECEIVE]),
                         (struct origin){.kind = ORIGIN_FILE});
        copy_requests(c, id, own);
    }
    ARRAY_EACH (request, c->whole->mpi->stated_collective_requests)
        if (selection_has_call(c->selection, request->post) &&
            selection_has_call(c->selection, request->completion))
            builder_state_collective_request(c->builder, moved_request(c, *request));
}

static void copy_records(struct cutter *c)
{
    uint32_t count = trace_container_count(c->whole);
    for (uint32_t id = 0; id < count && goes_on(c, (double)id / count / 2); id++)
        if (selection_has_container(c->selection, id))
            copy_contents(c, id);
    if (!c->is_stopped)
        copy_links(c);
}

static struct trace *cut(const struct selection *selection, const char *scratch_folder,
                         struct progress progress)
{
    const struct trace *whole = selection->trace;
    struct cutter c = {.selection = selection,
                       .whole = whole,
                       .builder = builder_new(),
                       .container_of = memory_no_ids(trace_container_count(whole)),
                       .levels = NEW(struct moved_level, trace_level_count(whole)),
                       .level_store = store_new(),
                       .cut_calls = cut_collective_calls(selection),
                       .progress = progress};
    if (scratch_folder) {
        builder_spill_into(c.builder, scratch_folder);
        store_spill_into(c.level_store, scratch_folder);
    }
    for (uint32_t level = 0; level < trace_level_count(whole); level++)
        c.levels[level].states = table_new(&moved_layout, c.level_store);
    builder_at(c.builder, (struct origin){.kind = ORIGIN_FILE});
    cut_definitions(&c);
    create_containers(&c);
    copy_records(&c);
    end_containers(&c);
    for (uint32_t level = 0; level < trace_level_count(whole); level++)
        table_clear(&c.levels[level].states);
    store_free(c.level_store);
    free(c.levels);
    free(c.container_of);
    pair_map_free(&c.set_of);
    ARRAY_FREE(c.cut_calls);
    builder_end_input(c.builder);
    struct trace *part = builder_finish(c.builder);
    if (!c.is_stopped)
        return part;
    trace_free(part);
    return NULL;
}

struct trace *trace_cut(const struct selection *selection, const char *scratch_folder)
{
    return cut(selection, scratch_folder, (struct progress){0});
}

struct trace *trace_cut_window(const struct trace *trace, struct span window,
                               struct progress progress)
{
    struct selection *selection =
        selection_new_within(trace, "", window, &(struct filter_error){0});
    struct trace *part = cut(selection, NULL, progress);
    selection_free(selection);
    return part;
}
