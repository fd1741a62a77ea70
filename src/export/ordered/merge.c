#include "export/ordered/merge.h"

#include "base/heap.h"
#include "model/query/counts.h"
#include "model/query/track_walk.h"

/* Says when the source's next record is due, or returns false at its end. With `write`, writes that
 * record instead and moves past it. */
typedef bool source_step(struct merge *merge, struct merge_source *source, bool write,
                         time_ns *due);

struct merge_source {
    source_step *step;
    uint32_t id;      /* of the variable or container */
    size_t next, end; /* the latter only of loose halves */

    struct track_walk walk; /* one step ahead of what was written */
    bool walking;
    ARRAY(struct state_ref) open;
};

static bool step_creations(struct merge *m, struct merge_source *source, bool write, time_ns *due)
{
    if (source->next == m->plan->creations.count)
        return false;
    *due = m->plan->creations.at[source->next].at;
    if (write)
        m->sink->create(m->context, m->plan->creations.at[source->next++].container, *due);
    return true;
}

static bool step_ends(struct merge *m, struct merge_source *source, bool write, time_ns *due)
{
    if (source->next == m->plan->ends.count)
        return false;
    *due = m->plan->ends.at[source->next].at;
    if (write)
        m->sink->destroy(m->context, m->plan->ends.at[source->next++].container, *due);
    return true;
}

static bool step_half(struct merge *m, size_t *next, bool write, time_ns *due)
{
    const struct due_half *half = &m->plan->halves.at[*next];
    *due = half->at;
    *next += write;
    if (write)
        m->sink->link_half(m->context, half->link, half->side);
    return true;
}

static bool step_loose_halves(struct merge *m, struct merge_source *source, bool write,
                              time_ns *due)
{
    return source->next < source->end && step_half(m, &source->next, write, due);
}

static bool step_track(struct merge *m, struct merge_source *source, bool write, time_ns *due)
{
    if (!source->walking)
        return false;
    struct track_walk *walk = &source->walk;
    struct span span = selection_clip(m->plan->selection,
                                      trace_state(m->plan->selection->trace, walk->state).span);
    *due = walk->opens ? span.from : span.to;
    if (source->open.count > 0) {
        struct state_ref top = ARRAY_LAST(source->open);
        size_t *next = &m->plan->first_half[top.level];
        if (*next < m->plan->halves.count && state_equals(m->plan->halves.at[*next].inside, top) &&
            m->plan->halves.at[*next].at <= *due)
            return step_half(m, next, write, due);
    }
    if (!write)
        return true;
    m->sink->state(m->context, walk->state, walk->opens, *due);
    if (walk->opens)
        ARRAY_PUSH(source->open, walk->state);
    else
        source->open.count--;
    source->walking = track_walk_next(walk);
    return true;
}

static bool step_variable(struct merge *m, struct merge_source *source, bool write, time_ns *due)
{
    const struct variable *variable = trace_variable(m->plan->selection->trace, source->id);
    for (; source->next < variable_step_count(variable); source->next++) {
        struct span span = trace_step_span(m->plan->selection->trace, variable, source->next);
        if (!selection_has_span(m->plan->selection, span))
            continue;
        *due = selection_clip(m->plan->selection, span).from;
        if (write)
            m->sink->step(m->context, variable, source->next++, *due);
        return true;
    }
    return false;
}

static bool step_events(struct merge *m, struct merge_source *source, bool write, time_ns *due)
{
    const struct container *container = trace_container(m->plan->selection->trace, source->id);
    if (source->next == container_event_count(container))
        return false;
    struct event event = container_event(container, source->next);
    *due = event.at;
    source->next += write;
    if (write)
        m->sink->event(m->context, source->id, &event);
    return *due <= m->plan->selection->window.to;
}

uint64_t merge_count_records(const struct plan *plan)
{
    struct counts counts = counts_without_links(plan->selection);
    return 2 * counts.states + counts.variables + counts.events + plan->halves.count;
}

void merge_add_creations(struct merge *merge)
{
    ARRAY_PUSH(merge->sources, (struct merge_source){.step = step_creations});
}

void merge_add_ends(struct merge *merge)
{
    ARRAY_PUSH(merge->sources, (struct merge_source){.step = step_ends});
}

void merge_add_track(struct merge *merge, uint32_t track)
{
    struct merge_source source = {.step = step_track,
                                  .walk = track_walk_begin(merge->plan->selection, track)};
    source.walking = track_walk_next(&source.walk);
    ARRAY_PUSH(merge->sources, source);
}

void merge_add_series(struct merge *merge, uint32_t container)
{
    const struct selection *selection = merge->plan->selection;
    const struct container *owner = trace_container(selection->trace, container);
    ARRAY_EACH (variable, owner->variables)
        ARRAY_PUSH(merge->sources, (struct merge_source){.step = step_variable, .id = *variable});
    size_t first_event = container_first_event(owner, selection->window.from);
    if (first_event < container_event_count(owner))
        ARRAY_PUSH(merge->sources, (struct merge_source){
                                       .step = step_events, .id = container, .next = first_event});
}

void merge_add_loose_halves(struct merge *merge, struct index_range halves)
{
    ARRAY_PUSH(
        merge->sources,
        (struct merge_source){.step = step_loose_halves, .next = halves.first, .end = halves.last});
}

void merge_run(struct merge *merge)
{
    struct heap due = {0};
    time_ns at;
    for (uint32_t id = 0; id < merge->sources.count; id++)
        if (merge->sources.at[id].step(merge, &merge->sources.at[id], false, &at))
            heap_push(&due, (struct heap_item){at, id});
    while (due.items.count > 0 && merge->sink->may_continue(merge->context)) {
        uint32_t id = due.items.at[0].id;
        struct merge_source *source = &merge->sources.at[id];
        source->step(merge, source, true, &at);
        if (source->step(merge, source, false, &at))
            heap_replace_first(&due, (struct heap_item){at, id});
        else
            heap_pop(&due);
    }
    ARRAY_FREE(due.items);
    ARRAY_EACH (source, merge->sources) {
        track_walk_free(&source->walk);
        ARRAY_FREE(source->open);
    }
    ARRAY_FREE(merge->sources);
}
