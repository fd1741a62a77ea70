#include "model/query/counts.h"

#include "base/pair_map.h"
#include "base/parallel.h"

#include <stdatomic.h>

struct state_count {
    const struct selection *selection;
    atomic_uint_fast64_t total;
};

static void count_level(void *context, size_t id)
{
    struct state_count *count = context;
    const struct trace *trace = count->selection->trace;
    const struct level *level = &trace->levels.at[id];
    if (selection_has_container(count->selection, trace->tracks.at[level->track].container))
        count->total += selection_count_states(count->selection, level);
}

/* Only the steps at the window's edges are in doubt. */
static uint64_t count_steps(const struct selection *s, const struct variable *variable)
{
    size_t first = variable_first_step(variable, s->window.from);
    size_t last = variable_first_step(variable, s->window.to);
    uint64_t count = last - first;
    count += first > 0 && selection_has_span(s, trace_step_span(s->trace, variable, first - 1));
    return count + (last < variable->steps.count &&
                    selection_has_span(s, trace_step_span(s->trace, variable, last)));
}

static void count_contents(const struct selection *s, const struct container *container,
                           struct counts *counts)
{
    const struct trace *trace = s->trace;

    ARRAY_EACH (id, container->variables) {
        const struct variable *variable = &trace->variables.at[*id];
        counts->variables += count_steps(s, variable);
    }
    counts->events += container_first_event(container, s->window.to + 1) -
                      container_first_event(container, s->window.from);
}

static void count_links(const struct selection *s, struct counts *counts)
{
    struct link link;
    for (uint32_t id = 0; selection_next_link(s, &id, &link); id++) {
        if (!link_is_paired(&link)) {
            counts->unmatched++;
            continue;
        }
        struct link_label label = trace_link_label(s->trace, &link);
        counts->links++;
        counts->inferred += label.inferred;
        counts->messages += label.role == LINK_MESSAGE;
    }
}

uint64_t count_ranks(const struct trace *trace, const struct selection *selection)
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

struct counts counts_of_series(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct counts counts = {.ranks = count_ranks(trace, selection)};
    for (uint32_t id = 0; id < trace->containers.count; id++) {
        counts.containers += id != ROOT && selection->containers[id] != ABSENT;
        if (selection_has_container(selection, id))
            count_contents(selection, &trace->containers.at[id], &counts);
    }
    return counts;
}

struct counts counts_without_links(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct counts counts = counts_of_series(selection);
    struct state_count states = {selection, 0};
    parallel_each(trace->levels.count,
                  selection_keeps_everything(selection) ? 0 : trace->state_count, count_level,
                  &states);
    counts.states = states.total;
    return counts;
}

struct counts counts_of(const struct selection *selection)
{
    struct counts counts = counts_without_links(selection);
    count_links(selection, &counts);
    return counts;
}
