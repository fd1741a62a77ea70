#include "analysis/profile_columns.h"

#define FIGURE(name, expression)                                                                   \
    static double name(const struct profile_row *row)                                              \
    {                                                                                              \
        return expression;                                                                         \
    }

FIGURE(calls_of, (double)row->calls)
FIGURE(total_of, row->total)
FIGURE(own_of, row->own)
FIGURE(share_of, row->share)
FIGURE(inclusive_of, row->inclusive)
FIGURE(min_of, (double)row->shortest)
FIGURE(mean_of, profile_mean(row))
FIGURE(max_of, (double)row->longest)
FIGURE(waiting_of, row->waiting)
FIGURE(in_mpi_of, row->in_mpi)
FIGURE(computing_of, row->computing)
FIGURE(rank_min_of, row->lane_least)
FIGURE(rank_mean_of, row->lane_mean)
FIGURE(rank_max_of, row->lane_most)
FIGURE(spread_of, row->lane_mean > 0 ? row->lane_most / row->lane_mean : 1)

static const struct profile_column columns[] = {
    {.key = "calls",
     .quantity = QUANTITY_COUNT,
     .figure = calls_of,
     .importance = {[PROFILE_BY_OPERATION] = 9,
                    [PROFILE_BY_RANK] = 5,
                    [PROFILE_BY_PATH] = 7,
                    [PROFILE_BY_SITE] = 9}},
    {.key = "total",
     .quantity = QUANTITY_TIME,
     .figure = total_of,
     .importance = {[PROFILE_BY_OPERATION] = 10,
                    [PROFILE_BY_RANK] = 2,
                    [PROFILE_BY_PATH] = 11,
                    [PROFILE_BY_SITE] = 11}},
    {.key = "own",
     .quantity = QUANTITY_TIME,
     .figure = own_of,
     .importance = {[PROFILE_BY_OPERATION] = 4,
                    [PROFILE_BY_RANK] = 1,
                    [PROFILE_BY_PATH] = 10,
                    [PROFILE_BY_SITE] = 1}},
    {.key = "share",
     .quantity = QUANTITY_SHARE,
     .figure = share_of,
     .importance = {[PROFILE_BY_OPERATION] = 11,
                    [PROFILE_BY_RANK] = 1,
                    [PROFILE_BY_PATH] = ONLY_FOR_SCRIPTS,
                    [PROFILE_BY_SITE] = 6}},
    {.key = "inclusive",
     .quantity = QUANTITY_SHARE,
     .figure = inclusive_of,
     .importance = {[PROFILE_BY_PATH] = 12},
     .comes_last = true},
    {.key = "min",
     .quantity = QUANTITY_TIME,
     .figure = min_of,
     .importance = {[PROFILE_BY_OPERATION] = 3,
                    [PROFILE_BY_RANK] = 2,
                    [PROFILE_BY_PATH] = 1,
                    [PROFILE_BY_SITE] = 2}},
    {.key = "mean",
     .quantity = QUANTITY_TIME,
     .figure = mean_of,
     .importance = {[PROFILE_BY_OPERATION] = 8,
                    [PROFILE_BY_RANK] = 4,
                    [PROFILE_BY_PATH] = 6,
                    [PROFILE_BY_SITE] = 8}},
    {.key = "max",
     .quantity = QUANTITY_TIME,
     .figure = max_of,
     .importance = {[PROFILE_BY_OPERATION] = 7,
                    [PROFILE_BY_RANK] = 6,
                    [PROFILE_BY_PATH] = 4,
                    [PROFILE_BY_SITE] = 7}},
    {.key = "waiting",
     .quantity = QUANTITY_TIME,
     .figure = waiting_of,
     .importance = {[PROFILE_BY_OPERATION] = 5,
                    [PROFILE_BY_RANK] = 9,
                    [PROFILE_BY_PATH] = 9,
                    [PROFILE_BY_SITE] = 10}},
    {.key = "in_mpi",
     .quantity = QUANTITY_TIME,
     .figure = in_mpi_of,
     .importance = {[PROFILE_BY_RANK] = 10}},
    {.key = "computing",
     .quantity = QUANTITY_TIME,
     .figure = computing_of,
     .importance = {[PROFILE_BY_RANK] = 11}},
    {.key = "rank_min",
     .quantity = QUANTITY_TIME,
     .figure = rank_min_of,
     .importance = {[PROFILE_BY_OPERATION] = 1, [PROFILE_BY_PATH] = 1, [PROFILE_BY_SITE] = 1}},
    {.key = "rank_mean",
     .quantity = QUANTITY_TIME,
     .figure = rank_mean_of,
     .importance = {[PROFILE_BY_OPERATION] = 1, [PROFILE_BY_PATH] = 1, [PROFILE_BY_SITE] = 1}},
    {.key = "rank_max",
     .quantity = QUANTITY_TIME,
     .figure = rank_max_of,
     .importance = {[PROFILE_BY_OPERATION] = 2, [PROFILE_BY_PATH] = 1, [PROFILE_BY_SITE] = 1}},
    {.key = "spread",
     .quantity = QUANTITY_RATIO,
     .figure = spread_of,
     .importance = {[PROFILE_BY_OPERATION] = 6, [PROFILE_BY_PATH] = 5, [PROFILE_BY_SITE] = 5}},
};

struct profile_columns profile_columns(void)
{
    return (struct profile_columns){columns, COUNT_OF(columns)};
}
