#include "export/record_visitor.h"

#include "base/search.h"
#include "model/query/counts.h"
#include "model/query/track_walk.h"

static void list_track(const struct record_visitor *visitor, const struct selection *selection,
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

static void list_variable(const struct record_visitor *visitor, const struct selection *selection,
                          const struct variable *variable, struct output *output)
{
    for (size_t i = 0; i < variable->steps.count && output_continue(output); i++) {
        struct span span = trace_step_span(selection->trace, variable, i);
        if (selection_has_span(selection, span))
            visitor->step(visitor->context, variable, &variable->steps.at[i],
                          selection_clip(selection, span));
    }
}

static void list_contents(const struct record_visitor *visitor, const struct selection *selection,
                          const struct container *container, struct output *output)
{
    if (visitor->state)
        ARRAY_EACH (track, container->tracks)
            list_track(visitor, selection, *track, output);
    if (visitor->step)
        ARRAY_EACH (id, container->variables)
            list_variable(visitor, selection, &selection->trace->variables.at[*id], output);
    if (visitor->event)
        ARRAY_EACH (event, container->events)
            if (selection_has_span(selection, (struct span){event->at, event->at}) &&
                output_continue(output))
                visitor->event(visitor->context, container, event);
}

/* For the progress bar. Links are counted as they are looked at, selected or not. */
static uint64_t expected_records(const struct record_visitor *visitor,
                                 const struct selection *selection)
{
    struct counts counts = counts_without_links(selection);
    return (visitor->state ? 2 * counts.states : 0) + (visitor->step ? counts.variables : 0) +
           (visitor->event ? counts.events : 0) +
           (visitor->link ? selection->trace->links.count : 0);
}

void visit_records(const struct record_visitor *visitor, const struct selection *selection,
                   struct output *output)
{
    const struct trace *trace = selection->trace;
    output->expected = expected_records(visitor, selection);
    for (size_t position = 0; position < trace->containers.count; position++) {
        uint32_t id = trace->order[position];
        const struct container *container = &trace->containers.at[id];
        if (visitor->container && selection->containers[id] != ABSENT && output_continue(output))
            visitor->container(visitor->context, container,
                               selection_clip(selection, container->life));
        if (selection_has_container(selection, id))
            list_contents(visitor, selection, container, output);
    }
    if (visitor->link)
        ARRAY_EACH (link, trace->links)
            if (output_continue(output) && link_is_paired(link) &&
                selection_has_link(selection, link))
                visitor->link(visitor->context, link);
}

static bool has_own_lane(const struct selection *selection, uint32_t id)
{
    const struct container *container = &selection->trace->containers.at[id];
    size_t event = SEARCH_ARRAY(container->events, selection->window.from);
    return selection_has_container(selection, id) &&
           (container->tracks.count > 0 ||
            (event < container->events.count &&
             container->events.at[event].at <= selection->window.to));
}

struct exported_lanes exported_lanes(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct exported_lanes lanes = {0};
    bool *has_arrows = NEW(bool, trace->containers.count);
    ARRAY_EACH (link, trace->links) {
        if (is_exported_arrow(selection, link)) {
            has_arrows[link->half[SEND].container] = has_arrows[link->half[RECEIVE].container] =
                true;
            lanes.arrows++;
        }
    }
    for (size_t position = 0; position < trace->containers.count; position++) {
        uint32_t id = trace->order[position];
        if (has_own_lane(selection, id) || has_arrows[id])
            ARRAY_PUSH(lanes.containers, id);
    }
    free(has_arrows);
    return lanes;
}
