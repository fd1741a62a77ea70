/* A stage waits from its start until the last partner of each kind of dependency has come. */
#include "analysis/waits.h"

#include "base/parallel.h"

static enum wait_kind kind_of(const struct dependency *dependency)
{
    return (const enum wait_kind[]){[ON_SENDER] = WAIT_LATE_SENDER,
                                    [ON_RECEIVER] = WAIT_LATE_RECEIVER,
                                    [ON_COLLECTIVE] = WAIT_COLLECTIVE,
                                    [ON_SIGNAL] = WAIT_LATE_SENDER,
                                    [ON_THREAD] = WAIT_THREAD}[dependency->kind];
}

/* How long before the stage's end the partner came. It is rounded, as the graph's durations are. */
static float lead_of(const struct dependency *dependency)
{
    return dependency->transfer + dependency->slack;
}

/* Looking up an arrival is slow, so those that are clearly too early are ruled out first. */
static bool may_be_latest(const struct dependency *dependency, float least_lead)
{
    const float margin = 1.001F;
    return lead_of(dependency) <= margin * least_lead + 1;
}

static void count_guesses(struct waits *waits, const struct wait *wait)
{
    enum operation operation = trace_state_operation(waits->trace, wait->call);
    if (wait->kind == WAIT_LATE_RECEIVER) {
        waits->guessed_posts += mpi_message_request(waits->facts, wait->link, RECEIVE).guessed;
        waits->guessed_completions += mpi_message_request(waits->facts, wait->link, SEND).guessed;
    } else if (wait->kind == WAIT_COLLECTIVE && operation_completes_requests(operation)) {
        waits->guessed_completions += trace_stated_collective_request_count(waits->trace) == 0;
    } else if (wait->kind == WAIT_LATE_SENDER &&
               (operation == OP_NONE || operations[operation].family == FAMILY_PROBE)) {
        waits->guessed_probes++;
    }
}

/* A send that ended when its receive was posted did not wait for it. */
static void find_latest(const struct run_graph *graph, const struct stage *stage,
                        uint32_t container, struct wait latest[WAIT_THREAD + 1])
{
    for (size_t i = stage->first_dependency; i < stage[1].first_dependency; i++) {
        const struct dependency *dependency = &graph->dependencies.at[i];
        struct wait *wait = &latest[kind_of(dependency)];
        if (!may_be_latest(dependency, (float)(stage->span.to - wait->span.to)))
            continue;
        struct arrival came = graph_arrival(graph, stage, dependency);
        if (MIN(came.at, stage->span.to) <= wait->span.to || came.container == container ||
            (dependency->kind == ON_RECEIVER && came.at >= stage->span.to))
            continue;
        *wait = (struct wait){.span = {stage->span.from, MIN(came.at, stage->span.to)},
                              .call = stage->call,
                              .cause = came.call,
                              .peer = came.container,
                              .link = dependency_is_on_message(dependency) ? dependency->subject
                                                                           : NO_ID,
                              .upstream = NO_ID,
                              .culprit = NO_ID,
                              .kind = (uint8_t)kind_of(dependency)};
    }
}

/* A call first waits for its latest sender. Any time after that is a wait for its latest receiver.
 */
static void add_stage(struct waits *waits, uint32_t container, const struct stage *stage)
{
    struct lane_waits *lane = &waits->lanes[container];
    struct wait latest[WAIT_THREAD + 1];
    time_ns from = lane->waits.count > 0 ? MAX(stage->span.from, ARRAY_LAST(lane->waits).span.to)
                                         : stage->span.from;
    for (size_t kind = 0; kind < COUNT_OF(latest); kind++)
        latest[kind].span.to = from;
    find_latest(waits->graph, stage, container, latest);
    for (struct wait *wait = latest; wait < latest + COUNT_OF(latest); wait++) {
        if (wait->span.to <= from)
            continue;
        wait->span.from = from;
        from = wait->span.to;
        ARRAY_PUSH(lane->waits, *wait);
        interval_set_add(&lane->waiting, wait->span);
        count_guesses(waits, wait);
    }
}

/* A lane's links lie far apart. */
static void fetch_links_ahead(const struct run_graph *graph, const struct stage *stage)
{
    enum { AHEAD = 16 };
    for (size_t i = stage->first_dependency + AHEAD;
         i < MIN(stage[1].first_dependency + AHEAD, graph->dependencies.count); i++)
        if (dependency_is_on_message(&graph->dependencies.at[i]))
            trace_prefetch_link(graph->trace, graph->dependencies.at[i].subject);
}

static void read_lane(void *context, size_t container)
{
    struct waits *waits = context;
    const struct run_graph *graph = waits->graph;
    struct lane_waits *lane = &waits->lanes[container];
    struct index_range stages = graph_lane(graph, (uint32_t)container);
    for (const struct stage *stage = graph->stages.at + stages.first;
         stage < graph->stages.at + stages.last; stage++) {
        if (stage->first_dependency == stage[1].first_dependency)
            continue;
        fetch_links_ahead(graph, stage);
        if (state_exists(stage->call))
            add_stage(waits, (uint32_t)container, stage);
        else
            ARRAY_PUSH(
                lane->wakes,
                (struct wake){stage->span.to,
                              graph_container_of(
                                  graph, graph->dependencies.at[stage->first_dependency].source)});
    }
    STORE_KEEP(waits->store, lane->waits);
    STORE_KEEP(waits->store, lane->waiting);
    STORE_KEEP(waits->store, lane->wakes);
}

struct waits *waits_find(const struct run_graph *graph, struct progress progress)
{
    uint32_t containers = trace_container_count(graph->trace);
    struct watch watch = {progress, "Finding waits", .parts = 2};
    struct waits *waits = NEW(struct waits, 1);
    *waits = (struct waits){.graph = graph,
                            .trace = graph->trace,
                            .facts = graph->facts,
                            .store = store_new(),
                            .lanes = NEW(struct lane_waits, containers),
                            .ranks = {graph->facts->rank_lanes.at, graph->facts->rank_lanes.count}};
    parallel_watch_each(&watch, containers, graph->stages.count, read_lane, waits);
    if (watch_next_part(&watch))
        waits_find_causes(waits, &watch);
    if (!watch.is_stopped)
        return waits;
    waits_free(waits);
    return NULL;
}

void waits_free(struct waits *waits)
{
    if (!waits)
        return;
    store_free(waits->store);
    memory_free(waits->lanes);
    memory_free(waits);
}

bool waits_are_hidden_in(const struct waits *waits, enum operation operation)
{
    return operations[operation].family != FAMILY_LOCAL && graph_is_unreliable(waits->graph) &&
           waits->graph->unexplained_in[operation] > 0;
}
