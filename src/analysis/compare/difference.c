#include "analysis/compare/difference.h"

#include "base/search.h"

#include <math.h>

/* The scale spans at least this share of a step, so that jitter stays in the colour of no change.
 */
static const double narrowest_scale = 0.3;

struct shared_rank {
    int32_t rank;
    uint32_t lanes[RUNS];
};

typedef ARRAY(struct shared_rank) shared_ranks;

static int compare_ranks(const void *left, const void *right)
{
    return COMPARE(((const struct shared_rank *)left)->rank,
                   ((const struct shared_rank *)right)->rank);
}

static shared_ranks find_shared_ranks(const struct comparison *comparison)
{
    struct pair_map lane_in_a = {0};
    shared_ranks ranks = {0};
    ARRAY_EACH (lane, comparison->runs[RUN_A]->computing)
        *pair_map_at(&lane_in_a, (uint32_t)comparison_rank_of(comparison, RUN_A, lane->container),
                     0) = lane->container;
    ARRAY_EACH (lane, comparison->runs[RUN_B]->computing) {
        int32_t rank = comparison_rank_of(comparison, RUN_B, lane->container);
        uint32_t other = pair_map_get(&lane_in_a, (uint32_t)rank, 0);
        if (rank != NO_RANK && other != NO_ID)
            ARRAY_PUSH(ranks, (struct shared_rank){rank, {other, lane->container}});
    }
    pair_map_free(&lane_in_a);
    ARRAY_SORT(ranks, compare_ranks);
    return ranks;
}

struct span difference_map_span(const struct difference_map *map, const struct diagnosis *run,
                                uint32_t lane, int column)
{
    const time_ns *edges =
        map->by_iteration ? iteration_edges(&run->waits->facts->iterations, lane) : NULL;
    if (edges && difference_map_is_edge(map, column))
        return span_clip(column == 0 ? (struct span){TIME_MIN, edges[0]}
                                     : (struct span){edges[map->steps], TIME_MAX},
                         run->span);
    struct index_range steps = difference_map_steps(map, column);
    if (edges)
        return span_clip((struct span){edges[steps.first], edges[steps.last]}, run->span);
    return span_parts(run->span, steps.first, steps.last, map->steps);
}

static struct difference_cell measure_cell(const struct difference_map *map,
                                           const struct comparison *comparison,
                                           enum difference_measure measure,
                                           const struct shared_rank *rank, int column)
{
    struct difference_cell cell = {.lanes = {rank->lanes[RUN_A], rank->lanes[RUN_B]}};
    struct index_range steps = difference_map_is_edge(map, column)
                                   ? (struct index_range){0, 1}
                                   : difference_map_steps(map, column);
    for (int run = RUN_A; run < RUNS; run++) {
        const struct waits *waits = comparison->runs[run]->waits;
        cell.times[run] =
            (double)interval_set_time(
                measure == DIFFERENCE_WAITING
                    ? &waits->lanes[rank->lanes[run]].waiting
                    : &waits->graph->timelines[rank->lanes[run]].rank_computing,
                difference_map_span(map, comparison->runs[run], rank->lanes[run], column)) /
            (double)(steps.last - steps.first);
    }
    return cell;
}

static void fill(struct difference_map *map, const struct comparison *comparison,
                 enum difference_measure measure, const shared_ranks *ranks)
{
    for (size_t place = 0; place < ranks->count; place++) {
        bool is_first = place % map->per_row == 0;
        int row = (int)(place / map->per_row);
        if (is_first)
            map->first_ranks[row] = ranks->at[place].rank;
        for (int column = 0; column < map->width; column++) {
            struct difference_cell cell =
                measure_cell(map, comparison, measure, &ranks->at[place], column);
            int item = row * map->width + column;
            if (is_first || fabs(difference_of(&cell)) > fabs(difference_of(&map->cells[item])))
                map->cells[item] = cell;
            if (fabs(difference_of(&cell)) > fabs(difference_of(&map->cells[map->largest])))
                map->largest = item;
        }
    }
}

struct difference_map difference_map_make(const struct comparison *comparison,
                                          enum difference_measure measure, int most_columns,
                                          int most_rows)
{
    shared_ranks ranks = find_shared_ranks(comparison);
    size_t iterations = MIN(comparison->runs[RUN_A]->waits->facts->iterations.count,
                            comparison->runs[RUN_B]->waits->facts->iterations.count);
    struct difference_map map = {.steps = iterations > 0 ? iterations : (size_t)most_columns,

                                 .by_iteration = iterations > 0};
    if (ranks.count == 0)
        return map;
    map.per_row = bin_size(ranks.count, (size_t)most_rows);
    map.width = (int)MIN(map.steps + (map.by_iteration ? 2 : 0), (size_t)most_columns);
    map.height = (int)((ranks.count + map.per_row - 1) / map.per_row);
    map.cells = NEW(struct difference_cell, (size_t)map.width * (size_t)map.height);
    map.first_ranks = NEW(int32_t, (size_t)map.height);
    fill(&map, comparison, measure, &ranks);
    double step =
        (double)MIN(comparison->elapsed[RUN_A], comparison->elapsed[RUN_B]) / (double)map.steps;
    double largest = 0;
    for (int item = 0; item < map.width * map.height; item++) /* an edge can dwarf all iterations */
        if (!difference_map_is_edge(&map, item % map.width))
            largest = fmax(largest, fabs(difference_of(&map.cells[item])));
    map.scale = fmax(fmax(largest, narrowest_scale * step), 1);
    ARRAY_FREE(ranks);
    return map;
}

void difference_map_free(struct difference_map *map)
{
    memory_free(map->cells);
    memory_free(map->first_ranks);
    *map = (struct difference_map){0};
}
