/* How much each rank's time changed in each iteration, as the cells of a heat map. */
#pragma once

#include "analysis/compare/comparison.h"

enum difference_measure { DIFFERENCE_COMPUTING, DIFFERENCE_WAITING, DIFFERENCE_MEASURES };

/* Of the ranks that share a row, a cell shows the one that changed the most. */
struct difference_cell {
    uint32_t lanes[RUNS];
    double times[RUNS]; /* in the average step of its column */
};

/* A step is an iteration that both runs have. If they have none, each is cut into equal parts. */
struct difference_map {
    int width, height; /* 0 if the runs share no rank */
    size_t steps, ranks, per_row;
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

static inline struct index_range difference_map_steps(const struct difference_map *map, int column)
{
    return (struct index_range){(size_t)column * map->steps / (size_t)map->width,
                                (size_t)(column + 1) * map->steps / (size_t)map->width};
}

/* The time that a column stands for on one lane. */
struct span difference_map_span(const struct difference_map *map, const struct diagnosis *run,
                                uint32_t lane, int column);

static inline double difference_of(const struct difference_cell *cell)
{
    return cell->times[RUN_B] - cell->times[RUN_A];
}
