/* The run has iterations if most ranks repeat a loop equally often. */
#include "infer/steps.h"

#include "base/parallel.h"
#include "infer/loops.h"

/* The share of ranks that must agree on the number of iterations. Workers that take tasks
 * dynamically can agree by chance, but rarely so many of them. */
static const double least_agreement = 0.7;

struct iteration_search {
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct store *store;
    edge_list *edges; /* by index among the rank lanes. They lie in the store */
    size_t wanted;
    atomic_bool is_refuted;
};

/* A rank that has not found the others' count by itself may still have a loop of that count. One
 * that has a longer one in its place shows that the count is not the run's, as a master does for
 * its workers' tasks. */
static edge_list find_edges(struct iteration_search *s, uint32_t lane)
{
    if (s->facts->step)
        return s->wanted > 0 ? (edge_list){0} : marked_steps(s->trace, lane, s->facts->step);
    struct loops loops = loops_find(s->trace, lane);
    const struct loop *steps = s->wanted > 0 ? NULL : loops_time_loop(&loops);
    ARRAY_EACH (loop, loops.list) {
        if (steps || (loop->count != s->wanted && loop->marks.count != s->wanted))
            continue;
        loop->count = s->wanted;
        steps = loop;
    }
    if (s->wanted > 0 && !steps && loops.list.count > 0 && loops.list.at[0].count > s->wanted)
        s->is_refuted = true;
    edge_list edges = steps ? loop_edges(&loops, steps) : (edge_list){0};
    loops_free(&loops);
    return edges;
}

static void search_lane(void *context, size_t place)
{
    struct iteration_search *s = context;
    if (s->wanted > 0 && s->edges[place].count == s->wanted + 1)
        return;
    s->edges[place] = find_edges(s, s->facts->rank_lanes.at[place]);
    STORE_KEEP(s->store, s->edges[place]);
}

/* The most common number of iterations. A tie goes to the higher number. */
static size_t commonest_count(const struct iteration_search *s)
{
    struct pair_map votes = {0};
    size_t best = 0;
    uint32_t most = 0;
    for (size_t place = 0; place < s->facts->rank_lanes.count; place++) {
        if (s->edges[place].count == 0)
            continue;
        size_t count = s->edges[place].count - 1;
        uint32_t *own = pair_map_at(&votes, (uint32_t)count, 0);
        *own = *own == NO_ID ? 1 : *own + 1;
        if (*own > most || (*own == most && count > best)) {
            most = *own;
            best = count;
        }
    }
    pair_map_free(&votes);
    return best;
}

static void keep_iterations(const struct iteration_search *s, struct iterations *iterations)
{
    size_t width = s->wanted + 1;
    iterations->count = (uint32_t)s->wanted;
    iterations->row_of = NEW(uint32_t, trace_container_count(s->trace));
    ARRAY_RESERVE(iterations->edges, width);
    iterations->edges.count = width;
    for (size_t place = 0; place < s->facts->rank_lanes.count; place++) {
        if (s->edges[place].count > 0)
            iterations->row_of[s->facts->rank_lanes.at[place]] =
                (uint32_t)(iterations->edges.count / width);
        ARRAY_EACH (edge, s->edges[place])
            ARRAY_PUSH(iterations->edges, *edge);
    }
    for (uint32_t id = 0; id < trace_container_count(s->trace); id++)
        if (s->facts->containers[id].rank_lane != NO_ID)
            iterations->row_of[id] = iterations->row_of[s->facts->containers[id].rank_lane];
    facts_join_iterations(iterations);
}

void infer_iterations(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    size_t lanes = facts->rank_lanes.count;
    struct iteration_search s = {
        .trace = trace, .facts = facts, .store = store_new(), .edges = NEW(edge_list, lanes)};
    parallel_watch_each(watch, lanes, trace->state_count, search_lane, &s);
    s.wanted = commonest_count(&s);
    size_t agreeing = 0;
    if (s.wanted > 0)
        parallel_watch_each(watch, lanes, trace->state_count, search_lane, &s);
    for (size_t place = 0; place < lanes; place++)
        agreeing += s.edges[place].count > 0;
    if (!watch->is_stopped && agreeing > 0 && !s.is_refuted &&
        (facts->step || (double)agreeing >= least_agreement * (double)lanes))
        keep_iterations(&s, &facts->iterations);
    store_free(s.store);
    memory_free(s.edges);
}
