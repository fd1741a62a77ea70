/* The run has iterations if most ranks repeat a loop equally often. */
#include "import/infer/steps.h"

#include "base/parallel.h"
#include "import/infer/period.h"

/* Workers that take tasks as they come can agree in their counts by chance, but hardly so many. */
static const double least_agreement = 0.7;

struct iteration_search {
    const struct trace *trace;
    const struct mpi_facts *facts;
    edge_list *edges; /* by place among the rank lanes */
    size_t wanted;
};

static void search_lane(void *context, size_t place)
{
    struct iteration_search *s = context;
    if (s->wanted > 0 && s->edges[place].count == s->wanted + 1)
        return;
    ARRAY_FREE(s->edges[place]);
    s->edges[place] = period_find(s->trace, s->facts->rank_lanes.at[place], s->wanted);
}

/* Of equally common counts, the highest. */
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

static bool fits(const struct iteration_search *s, size_t place, size_t count)
{

    edge_list edges = period_find(s->trace, s->facts->rank_lanes.at[place], count);
    bool does_fit = edges.count > 0;
    ARRAY_FREE(edges);
    return does_fit;
}

/* Where one group of ranks makes several steps for each of another's, the whole run has the latter.
 */
static size_t count_that_divides(const struct iteration_search *s, size_t commonest)
{
    enum { FEWEST = 6 };
    size_t fewest = commonest;
    for (size_t place = 0; place < s->facts->rank_lanes.count; place++) {
        size_t count = s->edges[place].count - 1;
        if (s->edges[place].count > FEWEST && count < fewest && commonest % count == 0 &&
            !fits(s, place, commonest))
            fewest = count;
    }
    return fewest;
}

/* An iteration of the whole run is over when it is on all ranks. */
static void add_row(struct iterations *iterations, const edge_list *edges)
{
    for (size_t k = 0; k < edges->count; k++) {
        ARRAY_PUSH(iterations->edges, edges->at[k]);
        time_ns *whole = &iterations->edges.at[k];
        *whole = k == 0 ? MIN(*whole, edges->at[k]) : MAX(*whole, edges->at[k]);
    }
}

static void keep_iterations(const struct iteration_search *s, struct iterations *iterations)
{
    struct pair_map row_of_rank = {0};
    uint32_t rows = 1;
    iterations->count = (uint32_t)s->wanted;
    iterations->row_of = NEW(uint32_t, trace_container_count(s->trace));
    for (size_t k = 0; k <= s->wanted; k++)
        ARRAY_PUSH(iterations->edges, k == 0 ? TIME_MAX : TIME_MIN);
    for (size_t place = 0; place < s->facts->rank_lanes.count; place++) {
        uint32_t lane = s->facts->rank_lanes.at[place];
        if (s->edges[place].count > 0) {
            add_row(iterations, &s->edges[place]);
            *pair_map_at(&row_of_rank, (uint32_t)trace_container(s->trace, lane)->rank, 0) =
                iterations->row_of[lane] = rows++;
        }
    }
    for (uint32_t id = 0; id < trace_container_count(s->trace); id++) {
        int32_t rank = trace_container(s->trace, id)->rank;
        uint32_t row = rank == NO_RANK ? NO_ID : pair_map_get(&row_of_rank, (uint32_t)rank, 0);
        iterations->row_of[id] = row == NO_ID ? iterations->row_of[id] : row;
    }
    pair_map_free(&row_of_rank);
}

void infer_iterations(const struct trace *trace, struct mpi_facts *facts)
{
    size_t lanes = facts->rank_lanes.count;
    struct iteration_search s = {.trace = trace, .facts = facts, .edges = NEW(edge_list, lanes)};
    parallel_each(lanes, trace->state_count, search_lane, &s);
    s.wanted = count_that_divides(&s, commonest_count(&s));
    size_t agreeing = 0;
    if (s.wanted > 0)
        parallel_each(lanes, trace->state_count, search_lane, &s);
    for (size_t place = 0; place < lanes; place++)
        agreeing += s.edges[place].count > 0;
    if (agreeing > 0 && (double)agreeing >= least_agreement * (double)lanes)
        keep_iterations(&s, &facts->iterations);
    for (size_t place = 0; place < lanes; place++)
        ARRAY_FREE(s.edges[place]);
    free(s.edges);
}
