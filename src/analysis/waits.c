#include "analysis/waits_internal.h"

#include "analysis/graph/graph.h"
#include "base/parallel.h"

bool wait_finder_add(struct wait_finder *finder, struct wait wait, time_ns peer_came)
{
    wait.span = mpi_call_span(finder->trace, finder->facts, wait.call);
    wait.span.to = MIN(wait.span.to, peer_came);
    uint32_t container = wait_location(finder->trace, &wait).container;
    if (wait.span.to <= wait.span.from || container == wait.peer)
        return false;
    wait.upstream = wait.culprit = NO_ID;
    struct timeline *line = &finder->waits->timelines[container];
    struct wait *last = line->waits.count > 0 ? &ARRAY_LAST(line->waits) : NULL;
    if (!last || !state_equals(last->call, wait.call) || last->kind != wait.kind)
        ARRAY_PUSH(line->waits, wait);
    else if (wait.span.to > last->span.to)
        *last = wait;
    return true;
}

static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = left;
    const struct wait *b = right;
    if (a->span.from != b->span.from)
        return COMPARE(a->span.from, b->span.from);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    return a->span.to != b->span.to ? COMPARE(b->span.to, a->span.to) : COMPARE(a->link, b->link);
}

/* A call keeps its latest sender, and then whatever it went on waiting for its receiver. */
static void put_in_order(void *timelines, size_t container)
{
    struct timeline *line = (struct timeline *)timelines + container;
    size_t kept = 0;
    ARRAY_SORT(line->waits, compare_waits);
    ARRAY_EACH (wait, line->waits) {
        if (kept > 0)
            wait->span.from = MAX(wait->span.from, line->waits.at[kept - 1].span.to);
        interval_set_add(&line->waiting, wait->span);
        if (kept < line->waiting.count)
            line->waits.at[kept++] = *wait;
    }
    line->waits.count = kept;
}

struct waits *waits_find(const struct trace *trace, struct progress progress)
{
    const struct mpi_facts *facts = trace_mpi_facts(trace, progress);
    if (!facts)
        return NULL;
    struct waits *waits = NEW(struct waits, 1);
    *waits = (struct waits){.trace = trace,
                            .facts = facts,
                            .ranks = {facts->rank_lanes.at, facts->rank_lanes.count},
                            .graph = NEW(struct run_graph *, 1),
                            .timelines = NEW(struct timeline, trace_container_count(trace))};
    /* Roughly one step for each link, and one for each wait that links and calls may cause. */
    struct wait_finder finder = {.waits = waits,
                                 .trace = trace,
                                 .facts = facts,
                                 .progress = progress,
                                 .expected_steps =
                                     trace->state_count / 4 + trace_link_count(trace)};
    find_computing(&finder);
    find_message_waits(&finder);
    find_collective_waits(&finder);
    parallel_each(trace_container_count(trace), trace_link_count(trace), put_in_order,
                  waits->timelines);
    find_causes(&finder);
    if (!finder.stopped)
        return waits;
    waits_free(waits);
    return NULL;
}

void waits_free(struct waits *waits)
{
    if (!waits)
        return;
    for (size_t id = 0; id < trace_container_count(waits->trace); id++) {
        ARRAY_FREE(waits->timelines[id].computing);
        ARRAY_FREE(waits->timelines[id].waiting);
        ARRAY_FREE(waits->timelines[id].tracer);
        ARRAY_FREE(waits->timelines[id].waits);
    }

    run_graph_free(*waits->graph);
    free(waits->graph);
    free(waits->timelines);

    free(waits);
}
