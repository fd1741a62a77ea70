/* Each lane goes on until it needs a stage that is not settled. Once none can, a master that is
 * between two turns takes the request that was sent first. */
#include "predict/turns.h"

#include "base/heap.h"

#include <math.h>

/* A meeting counts as a lane of one stage, after the containers. */
struct lane {
    struct index_range stages; /* those that are left */
    uint32_t turn;             /* its next, if it is a master */
};

/* Lanes and then requests are numbered together, since both wait for stages. */
struct schedule {
    struct retiming *retiming;
    const struct run_graph *graph;
    void (*settle)(struct retiming *, uint32_t stage);
    struct lane *lanes;
    uint32_t lane_count, settled;
    bool *is_settled;       /* by stage */
    uint32_t *first_waiter; /* by stage, and then by turn for those who wait until it is taken */
    uint32_t *next_waiter;
    struct heap *requests; /* by batch */
    ARRAY(uint32_t) runnable, idle_masters;
};

struct dependency turns_redirect(const struct retiming *retiming,
                                 const struct dependency *dependency)
{
    uint32_t id = retiming->taken ? graph_turn_of(retiming->graph, dependency) : NO_ID;
    struct dependency result = *dependency;
    if (id == NO_ID || dependency->is_cut)
        return result;
    const struct turn *turns = retiming->graph->turns.at;
    enum turn_leg leg =
        dependency->subject == turns[id].links[LEG_REQUEST] ? LEG_REQUEST : LEG_REPLY;
    bool is_masters = (leg == LEG_REQUEST) == (dependency->kind == ON_SENDER);
    uint32_t other = is_masters ? retiming->taken[id] : retiming->taken_by[id];
    if (other == NO_ID) {
        result.source = NO_ID;
        return result;
    }
    struct posting before = is_masters ? turns[id].worker[leg] : turns[id].master[leg];
    struct posting after = is_masters ? turns[other].worker[leg] : turns[other].master[leg];
    result.is_cut = after.stage == NO_ID;
    result.source = after.stage;
    result.slack += result.is_cut ? 0 : (float)(before.at - after.at);
    return result;
}

static void wait_for(struct schedule *s, uint32_t event, uint32_t waiter)
{
    s->next_waiter[waiter] = s->first_waiter[event];
    s->first_waiter[event] = waiter;
}

static void wake(struct schedule *s, uint32_t event)
{
    for (uint32_t waiter = s->first_waiter[event]; waiter != NO_ID;
         waiter = s->next_waiter[waiter]) {
        if (waiter < s->lane_count) {
            ARRAY_PUSH(s->runnable, waiter);
            continue;
        }
        const struct turn *turn = &s->graph->turns.at[waiter - s->lane_count];
        double sent = (double)turn->worker[LEG_REQUEST].at + s->retiming->shifts[event];
        heap_push(
            &s->requests[turn->batch],
            (struct heap_item){llround(fmin(sent, (double)TIME_MAX)), waiter - s->lane_count});
    }
}

/* The event that a stage still waits for, or NO_ID. */
static uint32_t missing_source(const struct schedule *s, size_t stage)
{
    struct index_range range = graph_dependencies(s->graph, stage);
    for (size_t i = range.first; i < range.last; i++) {
        struct dependency dependency = turns_redirect(s->retiming, &s->graph->dependencies.at[i]);
        if (dependency.is_cut)
            continue;
        if (dependency.source == NO_ID)
            return graph_stage_count(s->graph) + graph_turn_of(s->graph, &dependency);
        if (!s->is_settled[dependency.source])
            return dependency.source;
    }
    return NO_ID;
}

static void run_lane(struct schedule *s, uint32_t id)
{
    for (struct lane *lane = &s->lanes[id]; lane->stages.first < lane->stages.last;
         lane->stages.first++) {
        uint32_t stage = (uint32_t)lane->stages.first;
        if (lane->turn < s->graph->turns.count &&
            s->graph->turns.at[lane->turn].first_stage == stage) {
            ARRAY_PUSH(s->idle_masters, id);
            return;
        }
        uint32_t missing = missing_source(s, stage);
        if (missing != NO_ID) {
            wait_for(s, missing, id);
            return;
        }
        s->settle(s->retiming, stage);
        s->is_settled[stage] = true;
        s->settled++;
        wake(s, stage);
    }
}

/* Until a change reaches the master, it keeps the order that it had. NO_ID if nobody has asked. */
static uint32_t choose_request(struct schedule *s, uint32_t id)
{
    const struct retiming *r = s->retiming;
    const struct turn *turn = &s->graph->turns.at[id];
    uint32_t asked = turn->worker[LEG_REQUEST].stage;
    if (r->taken_by[id] == NO_ID && s->is_settled[asked] && r->shifts[asked] == 0 &&
        r->shifts[turn->first_stage - 1] == 0)
        return id;
    struct heap *requests = &s->requests[turn->batch];
    while (requests->items.count > 0 && r->taken_by[requests->items.at[0].id] != NO_ID)
        heap_pop(requests);
    return requests->items.count > 0 ? requests->items.at[0].id : NO_ID;
}

static void give_turns(struct schedule *s)
{
    size_t kept = 0;
    ARRAY_EACH (master, s->idle_masters) {
        uint32_t request = choose_request(s, s->lanes[*master].turn);
        if (request == NO_ID) {
            s->idle_masters.at[kept++] = *master;
            continue;
        }
        s->retiming->taken[s->lanes[*master].turn] = request;
        s->retiming->taken_by[request] = s->lanes[*master].turn++;
        ARRAY_PUSH(s->runnable, *master);
        wake(s, graph_stage_count(s->graph) + request);
    }
    s->idle_masters.count = kept;
}

static void begin(struct schedule *s)
{
    const struct run_graph *graph = s->graph;
    uint32_t containers = trace_container_count(graph->trace);
    uint32_t stages = graph_stage_count(graph);
    s->lane_count = containers + stages - graph->first_meeting;
    s->lanes = NEW(struct lane, s->lane_count);
    s->is_settled = NEW(bool, stages);
    s->first_waiter = memory_no_ids(stages + graph->turns.count);
    s->next_waiter = memory_no_ids(s->lane_count + graph->turns.count);
    s->requests = NEW(struct heap, graph->turns.count);
    for (uint32_t id = 0; id < s->lane_count; id++) {
        size_t meeting = stages - (s->lane_count - id);
        s->lanes[id] =
            (struct lane){.stages = id < containers ? graph_lane(graph, id)
                                                    : (struct index_range){meeting, meeting + 1},
                          .turn = NO_ID};
        ARRAY_PUSH(s->runnable, id);
    }
    for (uint32_t id = (uint32_t)graph->turns.count; id-- > 0;) {
        s->lanes[graph_container_of(graph, graph->turns.at[id].first_stage)].turn = id;
        wait_for(s, graph->turns.at[id].worker[LEG_REQUEST].stage, s->lane_count + id);
    }
}

bool turns_retime(struct retiming *retiming, void (*settle)(struct retiming *, uint32_t stage))
{
    struct schedule s = {.retiming = retiming, .graph = retiming->graph, .settle = settle};
    retiming->taken = memory_no_ids(s.graph->turns.count);
    retiming->taken_by = memory_no_ids(s.graph->turns.count);
    begin(&s);
    while (s.runnable.count > 0) {
        run_lane(&s, s.runnable.at[--s.runnable.count]);
        if (s.runnable.count == 0)
            give_turns(&s);
    }
    for (size_t id = 0; id < s.graph->turns.count; id++)
        ARRAY_FREE(s.requests[id].items);
    ARRAY_FREE(s.runnable);
    ARRAY_FREE(s.idle_masters);
    memory_free(s.requests);
    memory_free(s.next_waiter);
    memory_free(s.first_waiter);
    memory_free(s.is_settled);
    memory_free(s.lanes);
    return s.settled == graph_stage_count(s.graph);
}
