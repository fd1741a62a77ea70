#include "base/parallel.h"
#include "base/search.h"
#include "graph/graph_internal.h"

#include <math.h>

static struct graph_builder begin(const struct mpi_facts *facts)
{
    const struct trace *trace = facts->trace;
    struct graph_builder b = {.graph = NEW(struct run_graph, 1),
                              .trace = trace,
                              .facts = facts,
                              .first_slot = trace_number_states(trace),
                              .first_thread_slot = (uint32_t)trace->state_count,
                              .messages = NEW(struct message, trace_link_count(trace))};
    b.first_meeting_slot = b.first_thread_slot + (uint32_t)facts->thread_waits.count;
    b.slots.count = b.slots.capacity = b.first_meeting_slot;
    b.slots.at = memory_cleared(b.slots.count, sizeof(uint32_t));
    *b.graph = (struct run_graph){.trace = trace,
                                  .facts = facts,
                                  .store = store_new(),
                                  .timelines = NEW(struct timeline, trace_container_count(trace))};
    return b;
}

static void add_channels_and_messages(struct graph_builder *b)
{
    graph_find_channels(b);
    graph_read_messages(b);
}

/* An errand reads nothing that the step beside it writes. */
static const struct building_round {
    graph_step *step;
    graph_errand *errand;
} rounds[] = {{add_channels_and_messages, graph_add_collectives},
              {graph_judge_protocols, NULL},
              {graph_count_messages, NULL},
              {graph_add_signals, NULL},
              {graph_add_thread_waits, NULL},
              {graph_lay_out_stages, NULL},
              {graph_find_workers, NULL},
              {graph_fill_edges, NULL},
              {graph_fill_thread_waits, NULL},
              {graph_add_up_unexplained, NULL},
              {graph_find_masters, NULL},
              {graph_settle_transfers, graph_put_in_order},
              {graph_cut_cycles, NULL}};

struct building {
    struct graph_builder *builder;
    const struct building_round *round;
};

static void take_step(void *context)
{
    const struct building *building = context;
    building->round->step(building->builder);
}

static void run_errand(void *context)
{
    const struct building *building = context;
    struct watch watch = watch_follow(&building->builder->watch);
    if (building->round->errand && watch_report(&watch, 0, 0))
        building->round->errand(building->builder, &watch);
}

struct run_graph *graph_build(const struct mpi_facts *facts, struct progress progress)
{
    struct graph_builder b = begin(facts);
    b.watch = (struct watch){progress, "Finding dependencies", .parts = COUNT_OF(rounds)};
    for (size_t i = 0; i < COUNT_OF(rounds) && !b.watch.is_stopped; i++) {
        parallel_both(rounds[i].errand ? trace_record_count(b.trace) : 0, take_step, run_errand,
                      &(struct building){&b, &rounds[i]});
        watch_next_part(&b.watch);
    }
    ARRAY_FREE(b.cuts);
    memory_free(b.first_slot);
    memory_free(b.messages);
    memory_free(b.filled);
    ARRAY_FREE(b.slots);
    ARRAY_FREE(b.edges);
    ARRAY_FREE(b.meetings);
    if (!b.watch.is_stopped)
        return b.graph;
    graph_free(b.graph);
    return NULL;
}

void graph_free(struct run_graph *graph)
{
    if (!graph)
        return;
    ARRAY_FREE(graph->stages);
    ARRAY_FREE(graph->dependencies);
    ARRAY_FREE(graph->similar_messages);
    ARRAY_FREE(graph->turns);
    store_free(graph->store);
    memory_free(graph->timelines);
    memory_free(graph->turn_of);
    memory_free(graph->master_of);
    memory_free(graph->order);
    memory_free(graph->transfers);
    memory_free(graph->channel_of);
    ARRAY_FREE(graph->channels);
    memory_free(graph);
}

uint32_t graph_container_of(const struct run_graph *graph, uint32_t stage)
{
    return stage >= graph->first_meeting
               ? NO_ID
               : (uint32_t)LOWER_BOUND(id, trace_container_count(graph->trace),
                                       graph->timelines[id].stages.last <= stage);
}

struct arrival graph_arrival(const struct run_graph *graph, const struct stage *stage,
                             const struct dependency *dependency)
{
    const struct trace *trace = graph->trace;
    if (dependency_is_on_message(dependency)) {
        enum side side = dependency->kind == ON_SENDER ? SEND : RECEIVE;
        struct link_half half = trace_link(trace, dependency->subject).half[side];
        struct state_ref post = mpi_message_request(graph->facts, dependency->subject, side).post;
        return state_exists(post) ? (struct arrival){trace_state_span(trace, post).from,
                                                     trace_level_container(trace, post.level), post}
                                  : (struct arrival){half.at, half.container, NO_STATE};
    }
    if (dependency->kind == ON_SIGNAL) {
        struct state_ref from = graph->facts->signals.at[dependency->subject].from;
        return (struct arrival){trace_state_span(trace, from).from,
                                trace_level_container(trace, from.level), from};
    }
    const struct stage *source = &graph->stages.at[dependency->source];
    if (source->kind == STAGE_MEETING)
        return (struct arrival){source->span.to, trace_level_container(trace, source->call.level),
                                source->call};
    return (struct arrival){stage->span.to - llroundf(dependency->transfer),
                            graph_container_of(graph, dependency->source), NO_STATE};
}

double graph_transfer_time(const struct run_graph *graph, size_t stage)
{
    double length = (double)span_length(graph->stages.at[stage].span);
    double time = graph->stages.at[stage].kind == STAGE_HELD_CALL ? 0 : length;
    struct index_range range = graph_dependencies(graph, stage);
    for (size_t i = range.first; i < range.last; i++)
        time = MAX(time, graph->dependencies.at[i].transfer);
    return MIN(time, length);
}

uint32_t graph_host_of(const struct trace *trace, uint32_t container)
{
    int32_t rank = trace_container(trace, container)->rank;
    while (container != ROOT && rank != NO_RANK && trace_container(trace, container)->rank == rank)
        container = trace_container(trace, container)->parent;
    return container;
}

/* A prediction can be off by as much as is unexplained. One lane's time counts only where it is
 * on the critical path, which few lanes are for long. */
bool graph_is_unreliable(const struct run_graph *graph)
{
    const double most_of_all = 0.04;
    const double most_of_one = 0.2;
    double elapsed = (double)span_length(graph->trace->span);
    return graph->unexplained > most_of_all * elapsed * (double)graph->facts->rank_lanes.count ||
           graph->most_unexplained > most_of_one * elapsed;
}

struct index_range graph_threads_of(const struct trace *trace, uint32_t lane)
{
    const struct container *process = trace_container(trace, lane);
    while (process->rank != NO_RANK &&
           trace_container(trace, process->parent)->rank == process->rank)
        process = trace_container(trace, process->parent);
    return (struct index_range){
        process->position, process->position + (process->rank == NO_RANK ? 1 : process->subtree)};
}

id_list graph_working_threads(const struct run_graph *graph, uint32_t lane)
{
    id_list threads = {0};
    for (struct index_range at = graph_threads_of(graph->trace, lane); at.first < at.last;
         at.first++) {
        uint32_t id = trace_container_at(graph->trace, at.first);
        if (graph->timelines[id].shares_work)
            ARRAY_PUSH(threads, id);
    }
    if (threads.count < 2)
        ARRAY_FREE(threads);
    return threads;
}
