/* A selection as a Paje file that pj_dump accepts with no options. Every source of records is
 * merged into one stream that is ordered by time. */
#include "export/format.h"

#include "base/heap.h"
#include "base/search.h"
#include "export/paje/plan.h"
#include "export/paje/writer.h"
#include "model/query/counts.h"
#include "model/query/track_walk.h"

struct merge;
struct source;

/* Says when the source's next record is due, or returns false at its end. With `write`, writes that
 * record instead and moves past it. */
typedef bool source_step(struct merge *merge, struct source *source, bool write, time_ns *due);

struct source {
    source_step *step;
    uint32_t id; /* of the variable or container */
    size_t next;

    struct track_walk walk; /* one step ahead of what was written */
    bool walking;
    ARRAY(struct state_ref) open;
};

struct merge {
    const struct selection *selection;
    struct writer writer;
    struct plan plan;
    ARRAY(struct source) sources; /* at equal times, the earlier source goes first */
};

static bool step_creations(struct merge *m, struct source *source, bool write, time_ns *due)
{
    if (source->next == m->plan.creations.count)
        return false;
    *due = m->plan.creations.at[source->next].at;
    if (write)
        writer_create(&m->writer, m->plan.creations.at[source->next++].container, *due);
    return true;
}

static bool step_ends(struct merge *m, struct source *source, bool write, time_ns *due)
{
    if (source->next == m->plan.ends.count)
        return false;
    *due = m->plan.ends.at[source->next].at;
    if (write)
        writer_destroy(&m->writer, m->plan.ends.at[source->next++].container, *due);
    return true;
}

static bool step_half(struct merge *m, size_t *next, bool write, time_ns *due)
{
    const struct due_half *half = &m->plan.halves.at[*next];
    *due = half->at;
    *next += write;
    if (write)
        writer_link_half(&m->writer, half->link, half->side);
    return true;
}

static bool step_loose_halves(struct merge *m, struct source *source, bool write, time_ns *due)
{
    return source->next < m->plan.halves.count && step_half(m, &source->next, write, due);
}

static bool step_track(struct merge *m, struct source *source, bool write, time_ns *due)
{
    if (!source->walking)
        return false;
    struct track_walk *walk = &source->walk;
    struct span span =
        selection_clip(m->selection, trace_state(m->selection->trace, walk->state).span);
    *due = walk->opens ? span.from : span.to;
    if (source->open.count > 0) {
        struct state_ref top = ARRAY_LAST(source->open);
        size_t *next = &m->plan.first_half[top.level];
        if (*next < m->plan.halves.count && state_equals(m->plan.halves.at[*next].inside, top) &&
            m->plan.halves.at[*next].at <= *due)
            return step_half(m, next, write, due);
    }
    if (!write)
        return true;
    writer_state(&m->writer, walk->state, walk->opens, *due);
    if (walk->opens)
        ARRAY_PUSH(source->open, walk->state);
    else
        source->open.count--;
    source->walking = track_walk_next(walk);
    return true;
}

static bool step_variable(struct merge *m, struct source *source, bool write, time_ns *due)
{
    const struct variable *variable = trace_variable(m->selection->trace, source->id);
    for (; source->next < variable_step_count(variable); source->next++) {
        struct span span = trace_step_span(m->selection->trace, variable, source->next);
        if (!selection_has_span(m->selection, span))
            continue;
        *due = selection_clip(m->selection, span).from;
        if (write)
            writer_step(&m->writer, variable, source->next++, *due);
        return true;
    }
    return false;
}

static bool step_events(struct merge *m, struct source *source, bool write, time_ns *due)
{
    const struct container *container = trace_container(m->selection->trace, source->id);
    if (source->next == container_event_count(container))
        return false;
    struct event event = container_event(container, source->next);
    *due = event.at;
    source->next += write;
    if (write)
        writer_event(&m->writer, source->id, &event);
    return *due <= m->selection->window.to;
}

static void add_contents(struct merge *m, uint32_t id)
{
    const struct container *container = trace_container(m->selection->trace, id);
    ARRAY_EACH (track, container->tracks) {
        struct source source = {.step = step_track, .walk = track_walk_begin(m->selection, *track)};
        source.walking = track_walk_next(&source.walk);
        ARRAY_PUSH(m->sources, source);
    }
    ARRAY_EACH (variable, container->variables)
        ARRAY_PUSH(m->sources, (struct source){.step = step_variable, .id = *variable});
    size_t first_event = container_first_event(container, m->selection->window.from);
    if (first_event < container_event_count(container))
        ARRAY_PUSH(m->sources, (struct source){.step = step_events, .id = id, .next = first_event});
}

static void add_sources(struct merge *m)
{
    const struct trace *trace = m->selection->trace;
    ARRAY_PUSH(m->sources, (struct source){.step = step_creations});
    for (size_t position = 0; position < trace_container_count(trace); position++)
        if (selection_has_container(m->selection, trace_container_at(trace, position)))
            add_contents(m, trace_container_at(trace, position));
    ARRAY_PUSH(m->sources,
               (struct source){.step = step_loose_halves, .next = m->plan.first_loose_half});
    ARRAY_PUSH(m->sources, (struct source){.step = step_ends});
}

static void run(struct merge *m, struct output *output)
{
    struct heap due = {0};
    time_ns at;
    for (uint32_t id = 0; id < m->sources.count; id++)
        if (m->sources.at[id].step(m, &m->sources.at[id], false, &at))
            heap_push(&due, (struct heap_item){at, id});
    while (due.items.count > 0 && output_continue(output)) {
        uint32_t id = due.items.at[0].id;
        struct source *source = &m->sources.at[id];
        source->step(m, source, true, &at);
        if (source->step(m, source, false, &at))
            heap_replace_first(&due, (struct heap_item){at, id});
        else
            heap_pop(&due);
    }
    ARRAY_FREE(due.items);
}

static struct export_result write_paje(const struct selection *selection,
                                       struct export_options options, struct output *output)
{
    (void)options;
    struct merge merge = {.selection = selection, .plan = plan_make(selection)};
    writer_init(&merge.writer, selection, &output->text);
    struct counts counts = counts_without_links(selection);
    output->expected =
        2 * counts.states + counts.variables + counts.events + merge.plan.halves.count;
    add_sources(&merge);
    run(&merge, output);
    ARRAY_EACH (source, merge.sources) {
        track_walk_free(&source->walk);
        ARRAY_FREE(source->open);
    }
    ARRAY_FREE(merge.sources);
    plan_free(&merge.plan);
    writer_free(&merge.writer);
    return (struct export_result){.altered = merge.writer.out.altered};
}

const struct export_format paje_export = {
    .name = "paje",
    .extensions = {".paje", ".trace", ".ept"},
    .title = "Paje trace",
    .write = write_paje,
};
