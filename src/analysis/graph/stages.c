/* Lays each lane out as stages, once it is known which calls depend on others. */
#include "analysis/graph/graph_internal.h"

#include "base/search.h"
#include "model/query/call_walk.h"

struct lane_layout {
    struct graph_builder *builder;
    const struct timeline *line;
    size_t next_computing;
    struct index_range long_calls;
    double unexplained;
    bool has_lone_sends;
};

static void add_stage(struct run_graph *graph, struct stage stage, uint32_t dependencies)
{
    stage.first_dependency = (uint32_t)graph->dependencies.count;
    graph->dependencies.count += dependencies;
    ARRAY_PUSH(graph->stages, stage);
}

static void add_computing_before(struct lane_layout *l, time_ns at)
{
    for (; l->next_computing < l->line->computing.count &&
           l->line->computing.at[l->next_computing].until <= at;
         l->next_computing++)
        add_stage(l->builder->graph,
                  (struct stage){.span = interval_span(&l->line->computing.at[l->next_computing]),
                                 .call = NO_STATE,
                                 .kind = STAGE_COMPUTING},
                  0);
}

/* With its collectives' own messages, SimGrid ends some messages twice. That hides no sender. */
static bool lacks_partner(const struct lane_layout *l, uint32_t marks, enum operation operation)
{
    if (marks & CALL_LACKS_PARTNER)
        return l->has_lone_sends || !(marks & CALL_HAS_SENDER);
    struct operation_info info = operations[operation];
    return !(marks & CALL_IS_STAGE) && !info.nonblocking && info.family != FAMILY_MAY_SYNCHRONISE &&
           (info.family != FAMILY_LOCAL || operation == OP_OTHER ||
            operation == OP_INTERCOMM_CREATE);
}

static void add_call(struct lane_layout *l, struct state_ref call, struct span span, bool is_loop)
{
    struct run_graph *graph = l->builder->graph;
    uint32_t *slot = graph_slot(l->builder, call);
    uint32_t marks = *slot;
    add_computing_before(l, span.from);
    *slot = (uint32_t)graph->stages.count - 1;
    if (marks & CALL_IS_STAGE)
        add_stage(graph, (struct stage){.span = span, .call = call, .kind = STAGE_CALL},
                  marks & DEPENDENCY_COUNT);
    enum operation operation = trace_state_operation(graph->trace, call);
    if (lacks_partner(l, marks, is_loop ? OP_WAIT : operation) &&
        (is_loop || !operation_polls(operation)))
        l->unexplained += (double)(span_length(span) - interval_set_time(&l->line->waiting, span));
}

/* Those that end by the time. A loop of polls is added with its last call instead. What is left out
 * before any computing is set-up, and holds nothing up that a change could reach. */
static void add_long_calls(struct lane_layout *l, time_ns until)
{
    for (; l->long_calls.first < l->long_calls.last; l->long_calls.first++) {
        struct long_call call = mpi_long_call(l->builder->facts, l->long_calls.first);
        if (call.span.to > until)
            return;
        if (!state_exists(call.last))
            l->unexplained += l->line->computing.count > 0 &&
                                      l->line->computing.at[0].at < call.span.from &&
                                      call.span.to <= l->line->life.to
                                  ? (double)span_length(call.span)
                                  : 0;
        else if (trace_state_operation(l->builder->trace, call.last) == OP_NONE)
            add_call(l, call.last, call.span, true);
    }
}

/* A thread that starts while its rank runs moves with it. */
static bool has_creator(const struct trace *trace, uint32_t id)
{
    const struct container *own = trace_container(trace, id);
    const struct container *parent = trace_container(trace, own->parent);
    return own->rank != NO_RANK && parent->rank == own->rank &&
           container_has_calls(trace, parent) && own->life.from > parent->life.from;
}

/* It moves as the nearer end of the rank's computing at that time does, or as the start of its
 * call. */
static void depend_on_creator(struct run_graph *graph, uint32_t thread)
{
    const struct stage *start = &graph->stages.at[graph->first_stage[thread]];
    struct index_range lane = graph_lane(graph, trace_container(graph->trace, thread)->parent);
    size_t next = lane.first + search_time(&graph->stages.at[lane.first].span.to, sizeof *start,
                                           lane.last - lane.first, start->span.from);
    bool is_near_end = next < lane.last && graph->stages.at[next].kind == STAGE_COMPUTING &&
                       span_middle(graph->stages.at[next].span) <= start->span.from;
    graph->dependencies.at[start->first_dependency] =
        (struct dependency){.source = (uint32_t)(is_near_end ? next : next - 1),
                            .own_source = NO_ID,
                            .kind = ON_CREATOR};
}

static void add_lane(struct graph_builder *b, uint32_t container, bool has_lone_sends)
{
    struct run_graph *graph = b->graph;
    struct lane_layout l = {.builder = b,
                            .line = &graph->waits->timelines[container],
                            .long_calls = mpi_long_calls_of(b->facts, container),
                            .has_lone_sends = has_lone_sends};
    add_stage(graph,
              (struct stage){.span = {l.line->life.from, l.line->life.from},
                             .call = NO_STATE,
                             .kind = STAGE_START},
              has_creator(b->trace, container));
    struct call_walk walk = call_walk_begin(b->trace, container);
    while (call_walk_next(&walk)) {
        struct span span = operation_polls(walk.operation)
                               ? mpi_call_span(b->trace, b->facts, walk.call)
                               : walk.span;
        add_long_calls(&l, walk.span.from);
        add_call(&l, walk.call, span, span.from < walk.span.from);
    }
    call_walk_free(&walk);
    add_long_calls(&l, TIME_MAX);
    add_computing_before(&l, TIME_MAX);
    graph->unexplained += l.unexplained;
    graph->most_unexplained = MAX(graph->most_unexplained, l.unexplained);
}

static bool has_lone_sends(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        if (!link_has(&link, RECEIVE) && link_is_message(trace, &link))
            return true;
    }
    return false;
}

void graph_lay_out_stages(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    uint32_t containers = trace_container_count(b->trace);
    bool lone_sends = graph->waits->guesses.unmatched > 0 && has_lone_sends(b->trace);
    bool *is_rank = NEW(bool, containers);
    ARRAY_EACH (lane, graph->waits->ranks)
        is_rank[*lane] = true;
    graph->first_stage = NEW(uint32_t, containers + 1);
    graph->unexplained = graph->waits->guesses.unclear_time;
    for (uint32_t id = 0; id < containers; id++) {
        if (is_rank[id] || container_has_calls(b->trace, trace_container(b->trace, id)))
            add_lane(b, id, lone_sends);
        graph->first_stage[id + 1] = (uint32_t)graph->stages.count;
    }
    free(is_rank);
    b->next_meeting = (uint32_t)graph->stages.count;
    ARRAY_EACH (size, b->meeting_sizes)
        add_stage(graph, (struct stage){.call = NO_STATE, .kind = STAGE_MEETING}, *size);
    add_stage(graph, (struct stage){.call = NO_STATE, .kind = STAGE_START}, 0);
    graph->dependencies.at = NEW(struct dependency, graph->dependencies.count);
    graph->dependencies.capacity = graph->dependencies.count;
    for (uint32_t id = 0; id < containers; id++)
        if (graph->first_stage[id] < graph->first_stage[id + 1] && has_creator(b->trace, id))
            depend_on_creator(graph, id);
}
