#include "export/record_visitor.h"

#include "model/query/counts.h"
#include "model/query/track_walk.h"

static void visit_track(const struct record_visitor *visitor, const struct selection *selection,
                        uint32_t track, struct output *output)
{
    struct track_walk walk = track_walk_begin(selection, track);
    while (output_continue(output) && track_walk_next(&walk)) {
        if (!walk.opens)
            continue;
        struct state state = trace_state(selection->trace, walk.state);
        state.span = selection_clip(selection, state.span);
        visitor->state(visitor->context, &state);
    }
    track_walk_free(&walk);
}

static void visit_variable(const struct record_visitor *visitor, const struct selection *selection,
                           const struct variable *variable, struct output *output)
{
    size_t first = MAX(variable_first_step(variable, selection->window.from), 1) - 1;
    size_t last = variable_first_step(variable, selection->window.to + 1);
    for (size_t i = first; i < last && output_continue(output); i++) {
        struct span span = trace_step_span(selection->trace, variable, i);
        if (selection_has_span(selection, span))
            visitor->step(visitor->context, variable, variable_step(variable, i),
                          selection_clip(selection, span));
    }
}

static void visit_contents(const struct record_visitor *visitor, const struct selection *selection,
                           uint32_t container_id, struct output *output)
{
    const struct container *container = trace_container(selection->trace, container_id);
    if (visitor->state)
        ARRAY_EACH (track, container->tracks)
            visit_track(visitor, selection, *track, output);
    if (visitor->step)
        ARRAY_EACH (id, container->variables)
            visit_variable(visitor, selection, trace_variable(selection->trace, *id), output);
    size_t after_window = container_first_event(container, selection->window.to + 1);
    if (visitor->event)
        for (size_t i = container_first_event(container, selection->window.from);
             i < after_window && output_continue(output); i++)
            visitor->event(visitor->context, container_id, container_event(container, i));
}

/* For the progress bar. All links are counted, selected or not. */
static uint64_t expected_records(const struct record_visitor *visitor,
                                 const struct selection *selection)
{
    struct counts counts = counts_without_links(selection);
    return (visitor->state ? 2 * counts.states : 0) + (visitor->step ? counts.variables : 0) +
           (visitor->event ? counts.events : 0) +
           (visitor->link ? trace_link_count(selection->trace) : 0);
}

void visit_records(const struct record_visitor *visitor, const struct selection *selection,
                   struct output *output)
{
    const struct trace *trace = selection->trace;
    output->records = 0;
    output->expected = expected_records(visitor, selection);
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        if (visitor->container && selection->containers[id] != ABSENT && output_continue(output))
            visitor->container(visitor->context, container,
                               selection_clip(selection, container->life));
        if (selection_has_container(selection, id))
            visit_contents(visitor, selection, id, output);
    }
    struct link link;
    for (uint32_t id = 0;
         visitor->link && selection_next_link(selection, &id, &link) && output_continue(output);
         id++)
        if (link_is_paired(&link))
            visitor->link(visitor->context, id, &link);
}

static bool has_own_lane(const struct selection *selection, uint32_t id)
{
    const struct container *container = trace_container(selection->trace, id);
    size_t event = container_first_event(container, selection->window.from);
    return selection_has_container(selection, id) &&
           (container->tracks.count > 0 ||
            (event < container_event_count(container) &&
             container_event(container, event).at <= selection->window.to));
}

struct exported_lanes exported_lanes(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct exported_lanes lanes = {0};
    bool *has_arrows = NEW(bool, trace_container_count(trace));
    struct link link;
    for (uint32_t id = 0; selection_next_link(selection, &id, &link); id++) {
        if (is_exported_arrow(selection, &link)) {
            has_arrows[link.half[SEND].container] = has_arrows[link.half[RECEIVE].container] = true;
            lanes.arrows++;
        }
    }
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (has_own_lane(selection, id) || has_arrows[id])
            ARRAY_PUSH(lanes.containers, id);
    }
    memory_free(has_arrows);
    return lanes;
}
