/* How much each rank's time changed in each iteration, as the cells of a heat map. */
#pragma once

#include "analysis/compare/comparison.h"

enum difference_measure { DIFFERENCE_COMPUTING, DIFFERENCE_WAITING, DIFFERENCE_MEASURES };

/* Of the ranks that share a row, a cell shows the one that changed the most. */
struct difference_cell {
    uint32_t lanes[RUNS];
    double times[RUNS]; /* in the average step of its column */
};

/* A step is an iteration that both runs have, and the first and last columns then hold all that
 * comes before and after. Without iterations, each run is cut into equal parts. */
struct difference_map {
    int width, height; /* 0 if the runs share no rank */
    size_t steps, per_row;
    bool by_iteration;
    struct difference_cell *cells; /* row by row */
    int32_t *first_ranks;          /* by row */
    int largest;                   /* the cell with the largest change */
    double scale;                  /* the change at its ends */
};

struct difference_map difference_map_make(const struct comparison *comparison,
                                          enum difference_measure measure, int most_columns,
                                          int most_rows);
void difference_map_free(struct difference_map *map);

static inline bool difference_map_is_edge(const struct difference_map *map, int column)
{
    return map->by_iteration && (column == 0 || column == map->width - 1);
}

/* Not for an edge. */
static inline struct index_range difference_map_steps(const struct difference_map *map, int column)
{
    size_t inner = (size_t)(column - map->by_iteration);
    size_t width = (size_t)(map->width - 2 * map->by_iteration);
    return (struct index_range){inner * map->steps / width, (inner + 1) * map->steps / width};
}

/* The time that a column stands for on one lane. */
struct span difference_map_span(const struct difference_map *map, const struct diagnosis *run,
                                uint32_t lane, int column);

static inline double difference_of(const struct difference_cell *cell)
{
    return cell->times[RUN_B] - cell->times[RUN_A];
}
