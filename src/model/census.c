#include "model/census.h"

#include "base/pair_map.h"

static uint64_t count_states(const struct selection *s, const struct level *level)
{
    uint64_t count = 0;
    bool whole = s->window.from < level->start[0] && level->end[level->count - 1] < s->window.to;
    if (whole && !s->by_duration) {
        ARRAY_EACH (path, level->paths)
            count += selection_has_value(s, path->value) ? path->count : 0;
        return count;
    }
    struct index_range range = level_touching(level, s->window);
    for (size_t i = range.first; i < range.last; i++)
        count += selection_has_state(s, level, i);
    return count;
}

static void count_contents(const struct selection *s, const struct container *container,
                           struct census *census)
{
    const struct trace *trace = s->trace;
    ARRAY_EACH (track, container->tracks)
        ARRAY_EACH (level, trace->tracks.at[*track].levels)
            census->states += count_states(s, &trace->levels.at[*level]);
    ARRAY_EACH (id, container->variables) {
        const struct variable *variable = &trace->variables.at[*id];
        for (size_t step = 0; step < variable->steps.count; step++)
            census->variables += selection_has_span(s, trace_step_span(trace, variable, step));
    }
    ARRAY_EACH (event, container->events)
        census->events += selection_has_span(s, (struct span){event->at, event->at});
}

static void count_links(const struct selection *s, struct census *census)
{
    ARRAY_EACH (link, s->trace->links) {
        if (!selection_has_link(s, link))
            continue;
        if (!link_is_paired(link)) {
            census->unmatched++;
            continue;
        }
        struct link_label label = trace_link_label(s->trace, link);
        census->links++;
        census->inferred += label.inferred;
        census->messages += label.role == LINK_MESSAGE;
    }
}

uint64_t census_ranks(const struct trace *trace, const struct selection *selection)
{
    struct pair_map ranks = {0};
    for (uint32_t id = 0; id < trace->containers.count; id++) {
        int32_t rank = trace->containers.at[id].rank;
        if (rank != NO_RANK && (!selection || selection_has_container(selection, id)))
            *pair_map_at(&ranks, (uint32_t)rank, 0) = id;
    }
    uint64_t count = ranks.used;
    pair_map_free(&ranks);
    return count;
}

struct census census_take(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct census census = {.ranks = census_ranks(trace, selection)};
    for (uint32_t id = 0; id < trace->containers.count; id++) {
        census.containers += id != ROOT && selection->containers[id] != ABSENT;
        if (selection_has_container(selection, id))
            count_contents(selection, &trace->containers.at[id], &census);
    }
    count_links(selection, &census);
    return census;
}
