/* Puts the stages in a topological order. A depth-first search goes along a lane
 * until it needs a stage of another. If that lane is itself waiting in the search, the dependency
 * closes a cycle and is cut. */
#include "graph/graph_internal.h"

/* A meeting counts as a lane of one stage, after the containers. */
struct visit {
    uint32_t lane, goal;
    uint32_t dependency; /* the next to look at, of the lane's next stage */
};

struct ordering {
    struct run_graph *graph;
    id_list *cuts;
    uint32_t containers;
    uint32_t *next;   /* by lane: its first stage that is not in the order yet */
    bool *is_visited; /* by lane: it is on the stack */
    bool *is_placed;  /* by stage */
    size_t placed;
    ARRAY(struct visit) stack;
};

static uint32_t lane_of(const struct ordering *o, uint32_t stage)
{
    uint32_t first_meeting = o->graph->first_meeting;
    return stage >= first_meeting ? o->containers + stage - first_meeting
                                  : graph_container_of(o->graph, stage);
}

static void begin_visit(struct ordering *o, uint32_t lane, uint32_t goal)
{
    o->is_visited[lane] = true;
    ARRAY_PUSH(o->stack,
               (struct visit){lane, goal, o->graph->stages.at[o->next[lane]].first_dependency});
}

static void step(struct ordering *o)
{
    struct visit *visit = &ARRAY_LAST(o->stack);
    uint32_t stage = o->next[visit->lane];
    if (stage > visit->goal) {
        o->is_visited[visit->lane] = false;
        o->stack.count--;
        return;
    }
    for (; visit->dependency < o->graph->stages.at[stage + 1].first_dependency;
         visit->dependency++) {
        const struct dependency *dependency = &o->graph->dependencies.at[visit->dependency];
        uint32_t needed = !o->is_placed[dependency->source] ? dependency->source
                          : dependency->own_source != NO_ID && !o->is_placed[dependency->own_source]
                              ? dependency->own_source
                              : NO_ID;
        if (needed == NO_ID || dependency->is_cut)
            continue;
        uint32_t lane = lane_of(o, needed);
        if (!o->is_visited[lane]) {
            begin_visit(o, lane, needed);
            return;
        }
        ARRAY_PUSH(*o->cuts, stage);
        ARRAY_PUSH(*o->cuts, visit->dependency);
    }
    o->graph->order[o->placed++] = stage;
    o->is_placed[stage] = true;
    o->next[visit->lane]++;
}

void graph_put_in_order(struct graph_builder *b, struct watch *watch)
{
    struct run_graph *graph = b->graph;
    uint32_t stages = graph_stage_count(graph);
    uint32_t containers = trace_container_count(graph->trace);
    uint32_t first_meeting = graph->first_meeting;
    uint32_t lanes = containers + stages - first_meeting;
    struct ordering o = {.graph = graph,
                         .cuts = &b->cuts,
                         .containers = containers,
                         .next = NEW(uint32_t, lanes),
                         .is_visited = NEW(bool, lanes),
                         .is_placed = NEW(bool, stages)};
    graph->order = NEW(uint32_t, stages);
    for (uint32_t lane = 0; lane < lanes; lane++)
        o.next[lane] = lane < containers ? (uint32_t)graph_lane(graph, lane).first
                                         : first_meeting + lane - containers;
    for (uint32_t lane = 0; lane < lanes && !watch->is_stopped; lane++) {
        uint32_t end = lane < containers ? (uint32_t)graph_lane(graph, lane).last
                                         : first_meeting + lane - containers + 1;
        if (o.next[lane] < end)
            begin_visit(&o, lane, end - 1);
        while (o.stack.count > 0 && watch_loop(watch, o.placed, stages + 1))
            step(&o);
    }
    ARRAY_FREE(o.stack);
    memory_free(o.is_placed);
    memory_free(o.is_visited);
    memory_free(o.next);
}

/* The stage then keeps its length, so that it still ends where it did. */
void graph_cut_cycles(struct graph_builder *b)
{
    for (size_t i = 0; i < b->cuts.count; i += 2) {
        struct stage *stage = &b->graph->stages.at[b->cuts.at[i]];
        b->graph->dependencies.at[b->cuts.at[i + 1]].is_cut = true;
        stage->kind = stage->kind == STAGE_HELD_CALL ? STAGE_CALL : stage->kind;
    }
}
