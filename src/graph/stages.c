/* Divides each container's life into pauses, the tracer's own time and computing, and lays the
 * lanes out as stages once it is known which calls depend on others. */
#include "base/parallel.h"
#include "graph/graph_internal.h"
#include "graph/pauses.h"

#include <assert.h>

struct layout {
    struct graph_builder *builder;
    struct index_range *dependencies; /* by container. At first, `last` holds their number */
};

static interval_set find_tracer_time(const struct trace *trace, const struct container *container)
{
    span_list spans = {0};
    ARRAY_EACH (track, container->tracks) {
        ARRAY_EACH (id, trace_track(trace, *track)->levels) {
            const struct level *level = trace_level(trace, *id);
            bool has_any = false;
            for (size_t path = 0; path < level_path_count(level); path++)
                has_any |= value_is_tracer(trace_value(trace, level_path(level, path).value));
            for (size_t i = 0; has_any && i < level_count(level); i++)
                if (value_is_tracer(trace_value(trace, level_value(level, i))))
                    ARRAY_PUSH(spans, level_span(level, i));
        }
    }
    return interval_set_of(&spans);
}

/* A span of computing ends where another thread waits for it. */
static void add_split(struct timeline *line, const struct mpi_facts *facts,
                      struct index_range *handoffs, struct span span)
{
    for (; handoffs->first < handoffs->last && facts->handoffs.at[handoffs->first].at < span.to;
         handoffs->first++) {
        time_ns at = MAX(span.from, facts->handoffs.at[handoffs->first].at);
        interval_set_add(&line->computing, (struct span){span.from, at});
        span.from = at;
    }
    interval_set_add(&line->computing, span);
}

static void add_computing(struct timeline *line, const struct mpi_facts *facts,
                          struct index_range *handoffs, struct span span)
{
    struct index_range stalls =
        line->tracer.count > 0 ? interval_set_within(&line->tracer, span) : (struct index_range){0};
    for (size_t i = stalls.first; i < stalls.last; i++) {
        add_split(line, facts, handoffs, (struct span){span.from, line->tracer.at[i].at});
        span.from = line->tracer.at[i].until;
    }
    add_split(line, facts, handoffs, span);
}

static uint32_t slot_of(const struct graph_builder *b, const struct pause_walk *walk)
{
    return walk->kind == PAUSE_THREAD_WAIT ? b->first_thread_slot + (uint32_t)walk->thread_wait
                                           : graph_slot(b, walk->state);
}

static bool is_lane(const struct graph_builder *b, uint32_t id)
{
    const struct container_facts *own = &b->facts->containers[id];
    return own->rank_lane == id || container_has_calls(b->trace, trace_container(b->trace, id)) ||
           own->thread_waits.first < own->thread_waits.last ||
           own->handoffs.first < own->handoffs.last;
}

/* The end of an epoch has a dependency only where it was seen to wait. */
static bool synchronises(const struct pause_walk *walk, uint32_t marks)
{
    return marks & SLOT_SYNCHRONISES || walk->operation == OP_WIN_WAIT;
}

/* A gap at the end of a life is no call: the container was only not destroyed yet. What is
 * unrecorded before any computing is set-up, and holds nothing up that a change could reach. */
static bool is_stage(const struct pause_walk *walk, uint32_t marks, struct span life,
                     bool has_computed)
{
    if (walk->kind == PAUSE_UNRECORDED_CALL && (!has_computed || walk->span.to >= life.to))
        return false;
    return synchronises(walk, marks) || span_length(walk->span) > 0;
}

/* A state that was never closed says nothing of how long the program went on. */
static time_ns end_of_states(const struct trace *trace, uint32_t container)
{
    const struct track *track = trace_track(trace, trace_container(trace, container)->tracks.at[0]);
    const struct level *top = trace_level(trace, track->levels.at[0]);
    return level_is_unfinished(top) ? TIME_MIN : level_span(top, level_count(top) - 1).to;
}

static void note_start_or_end(struct timeline *line, const struct pause_walk *walk,
                              struct span life, uint32_t container)
{
    if (!line->has_init && (walk->operation == OP_INIT || walk->operation == OP_INIT_THREAD)) {
        line->has_init = true;
        line->active.from = walk->span.to;
    }
    if (walk->operation == OP_FINALIZE) {
        line->active.to = walk->span.from;
        line->life.to = MAX(walk->span.to, end_of_states(walk->facts->trace, container));
    } else if (walk->kind == PAUSE_UNRECORDED_CALL && walk->span.to == life.to) {
        line->life.to = MIN(line->life.to, walk->span.from);
    }
}

/* It also counts the lane's stages and dependencies. */
static void divide_life(void *context, size_t container)
{
    const struct layout *layout = context;
    const struct graph_builder *b = layout->builder;
    const struct container_facts *own = &b->facts->containers[container];
    struct timeline *line = &b->graph->timelines[container];
    struct index_range handoffs = own->handoffs;
    struct span life = trace_container(b->trace, container)->life;
    size_t stages = 1;
    size_t dependencies = own->creator != NO_ID;
    life.from = own->creator != NO_ID ? own->created_at : life.from;
    line->life = line->active = life;
    line->tracer = find_tracer_time(b->trace, trace_container(b->trace, container));
    time_ns free_from = life.from;
    for (struct pause_walk walk = pause_walk_begin(b->facts, (uint32_t)container);
         pause_walk_next(&walk);) {
        uint32_t marks = slot_of(b, &walk) == NO_ID ? 0 : b->slots.at[slot_of(b, &walk)];
        add_computing(line, b->facts, &handoffs, (struct span){free_from, walk.span.from});
        note_start_or_end(line, &walk, life, (uint32_t)container);
        free_from = MAX(free_from, walk.span.to);
        stages += is_stage(&walk, marks, life, line->computing.count > 0);
        dependencies += marks & SLOT_DEPENDENCIES;
    }
    line->active.to = MIN(line->active.to, line->life.to);
    add_computing(line, b->facts, &handoffs, (struct span){free_from, line->life.to});
    STORE_KEEP(b->graph->store, line->computing);
    STORE_KEEP(b->graph->store, line->tracer);
    line->rank_computing = line->computing;
    line->stages.last = is_lane(b, (uint32_t)container) ? stages + line->computing.count : 0;
    layout->dependencies[container].last = line->stages.last > 0 ? dependencies : 0;
}

struct lane_layout {
    struct graph_builder *builder;
    const struct timeline *line;
    size_t next_stage, next_dependency, next_computing;
};

static void add_stage(struct lane_layout *l, struct stage stage, uint32_t dependencies)
{
    stage.first_dependency = (uint32_t)l->next_dependency;
    l->next_dependency += dependencies;
    l->builder->graph->stages.at[l->next_stage++] = stage;
}

static void add_computing_before(struct lane_layout *l, time_ns at)
{
    const interval_set *computing = &l->line->computing;
    for (; l->next_computing < computing->count && computing->at[l->next_computing].until <= at;
         l->next_computing++)
        add_stage(l,
                  (struct stage){.span = interval_span(&computing->at[l->next_computing]),
                                 .call = NO_STATE,
                                 .kind = STAGE_COMPUTING},
                  0);
}

/* With its collectives' own messages, SimGrid ends some messages twice. That hides no sender. */
static bool lacks_partner(const struct lane_layout *l, const struct pause_walk *walk,
                          uint32_t marks)
{
    if (walk->kind == PAUSE_UNRECORDED_CALL)
        return true;
    if (walk->kind == PAUSE_THREAD_WAIT ||
        (walk->kind == PAUSE_CALL && operation_polls(walk->operation)))
        return false;
    if (marks & SLOT_LACKS_PARTNER)
        return l->builder->has_lone_sends || !(marks & SLOT_HAS_SENDER);
    enum operation operation = walk->kind == PAUSE_POLL_LOOP ? OP_WAIT : walk->operation;
    struct operation_info info = operations[operation];
    if (marks & SLOT_SYNCHRONISES || info.nonblocking || info.family == FAMILY_MAY_SYNCHRONISE)
        return false;
    if (operation != OP_OTHER && !info.is_one_sided)
        return info.family != FAMILY_LOCAL;
    struct call_details details = trace_call_details(l->builder->trace, walk->state);
    return details.peer.role == PEER_NONE && !(info.is_one_sided && details.communicator != NO_ID);
}

static enum purpose purpose_of(const struct lane_layout *l, const struct pause_walk *walk,
                               bool is_unexplained)
{
    if (walk->operation == OP_INIT || walk->operation == OP_INIT_THREAD)
        return FOR_START_UP;
    if (walk->operation == OP_FINALIZE)
        return FOR_SHUT_DOWN;
    if (walk->kind == PAUSE_THREAD_WAIT)
        return FOR_THREADS;
    if (l->line->tracer.count > 0 && interval_set_time(&l->line->tracer, walk->span) > 0)
        return FOR_TRACER;
    return operation_is_on_file(walk->operation) ? FOR_FILE
           : is_unexplained                      ? FOR_UNKNOWN
                                                 : FOR_TRANSFER;
}

static void add_pause(struct lane_layout *l, const struct pause_walk *walk, struct span life)
{
    uint32_t slot = slot_of(l->builder, walk);
    uint32_t marks = slot == NO_ID ? 0 : l->builder->slots.at[slot];
    add_computing_before(l, walk->span.from);
    if (slot != NO_ID)
        l->builder->slots.at[slot] = SLOT_IS_LAID_OUT | (uint32_t)(l->next_stage - 1);
    if (!is_stage(walk, marks, life, l->next_computing > 0))
        return;
    bool is_unexplained = lacks_partner(l, walk, marks);
    add_stage(l,
              (struct stage){.span = walk->span,
                             .call = walk->state,
                             .kind = STAGE_CALL,
                             .purpose = (uint8_t)purpose_of(l, walk, is_unexplained),
                             .operation = (uint8_t)walk->operation,
                             .synchronises = synchronises(walk, marks),
                             .is_partial = (marks & SLOT_IS_PARTIAL) != 0,
                             .lacks_partner = is_unexplained},
              marks & SLOT_DEPENDENCIES);
}

static void lay_out_lane(void *context, size_t container)
{
    const struct layout *layout = context;
    struct graph_builder *b = layout->builder;
    const struct timeline *line = &b->graph->timelines[container];
    struct lane_layout l = {b, line, line->stages.first, layout->dependencies[container].first, 0};
    if (line->stages.first == line->stages.last)
        return;
    add_stage(&l,
              (struct stage){.span = {line->life.from, line->life.from},
                             .call = NO_STATE,
                             .kind = STAGE_START},
              b->facts->containers[container].creator != NO_ID);
    for (struct pause_walk walk = pause_walk_begin(b->facts, (uint32_t)container);
         pause_walk_next(&walk);)
        add_pause(&l, &walk, trace_container(b->trace, container)->life);
    add_computing_before(&l, TIME_MAX);
    assert(l.next_stage == line->stages.last);
}

/* Turns the counts into ranges, and adds the meetings after the lanes. */
static void number_stages(struct layout *layout)
{
    struct graph_builder *b = layout->builder;
    struct run_graph *graph = b->graph;
    struct lane_layout l = {.builder = b};
    for (uint32_t id = 0; id < trace_container_count(b->trace); id++) {
        struct index_range *stages = &graph->timelines[id].stages;
        *stages = (struct index_range){l.next_stage, l.next_stage + stages->last};
        l.next_stage = stages->last;
        layout->dependencies[id].first = l.next_dependency;
        l.next_dependency += layout->dependencies[id].last;
    }
    graph->first_meeting = (uint32_t)l.next_stage;
    graph->stages.count = l.next_stage + b->meetings.count + 1;
    graph->stages.at = NEW(struct stage, graph->stages.count);
    for (size_t i = 0; i < b->meetings.count; i++) {
        struct meeting meeting = b->meetings.at[i];
        uint32_t *slot = &b->slots.at[b->first_meeting_slot + i];
        uint32_t members = *slot & SLOT_DEPENDENCIES;
        *slot = SLOT_IS_LAID_OUT | (uint32_t)(l.next_stage - 1);
        add_stage(&l,
                  (struct stage){.span = {meeting.at, meeting.at},
                                 .call = meeting.last,
                                 .kind = STAGE_MEETING},
                  members);
    }
    add_stage(&l, (struct stage){.call = NO_STATE, .kind = STAGE_START}, 0);
    graph->dependencies.count = l.next_dependency;
    graph->dependencies.at = NEW(struct dependency, graph->dependencies.count);
    b->filled = NEW(uint32_t, graph->stages.count);
}

static void add_spans(span_list *spans, const interval_set *set)
{
    ARRAY_EACH (interval, *set)
        ARRAY_PUSH(*spans, interval_span(interval));
}

/* A thread that neither calls nor waits may be a library's helper, whose sleep is not recorded. It
 * counts only while the rank's own lane waits for threads. */
static void add_thread(span_list *spans, const struct graph_builder *b, uint32_t id)
{
    const struct container_facts *own = &b->facts->containers[id];
    const interval_set *computing = &b->graph->timelines[id].computing;
    if (own->rank_lane == id || own->thread_waits.first < own->thread_waits.last ||
        container_has_calls(b->trace, trace_container(b->trace, id))) {
        add_spans(spans, computing);
        return;
    }
    struct index_range waits = b->facts->containers[own->rank_lane].thread_waits;
    for (size_t i = waits.first; i < waits.last; i++) {
        struct span wait = b->facts->thread_waits.at[i].span;
        struct index_range within = interval_set_within(computing, wait);
        for (size_t k = within.first; k < within.last; k++)
            ARRAY_PUSH(*spans, span_clip(interval_span(&computing->at[k]), wait));
    }
}

/* A rank's threads follow each other in the order of the lanes. */
static void join_threads(struct graph_builder *b)
{
    uint32_t count = trace_container_count(b->trace);
    ARRAY(uint32_t) threads = {0};
    for (uint32_t position = 0; position < count; position++) {
        uint32_t id = trace_container_at(b->trace, position);
        uint32_t rank_lane = b->facts->containers[id].rank_lane;
        if (is_lane(b, id) && rank_lane != NO_ID)
            ARRAY_PUSH(threads, id);
        if (position + 1 < count &&
            b->facts->containers[trace_container_at(b->trace, position + 1)].rank_lane == rank_lane)
            continue;
        span_list spans = {0};
        for (size_t i = 0; threads.count > 1 && i < threads.count; i++)
            add_thread(&spans, b, threads.at[i]);
        if (threads.count > 1) {
            b->graph->timelines[rank_lane].rank_computing = interval_set_of(&spans);
            STORE_KEEP(b->graph->store, b->graph->timelines[rank_lane].rank_computing);
        }
        threads.count = 0;
    }
    ARRAY_FREE(threads);
}

void graph_lay_out_stages(struct graph_builder *b)
{
    uint32_t containers = trace_container_count(b->trace);
    struct layout layout = {b, NEW(struct index_range, containers)};
    parallel_watch_each(&b->watch, containers, b->trace->state_count, divide_life, &layout);
    number_stages(&layout);
    join_threads(b);
    parallel_watch_each(&b->watch, containers, b->trace->state_count, lay_out_lane, &layout);
    memory_free(layout.dependencies);
}

/* Of a stage that lacks a partner, the time until the last partner that it does have is explained.
 */
void graph_add_up_unexplained(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    graph->unexplained = graph->guesses.unclear_time;
    for (uint32_t id = 0; id < trace_container_count(b->trace); id++) {
        double own = 0;
        for (size_t at = graph_lane(graph, id).first; at < graph_lane(graph, id).last; at++) {
            const struct stage *stage = &graph->stages.at[at];
            if (!stage->lacks_partner)
                continue;
            time_ns from = stage->span.from;
            for (size_t i = stage->first_dependency; i < stage[1].first_dependency; i++)
                from = MAX(from, graph_arrival(graph, stage, &graph->dependencies.at[i]).at);
            double time = (double)MAX(stage->span.to - from, 0);
            graph->unexplained_in[stage->operation] += time;
            own += time;
        }
        graph->unexplained += own;
        graph->most_unexplained = MAX(graph->most_unexplained, own);
    }
}
