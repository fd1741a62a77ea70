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
    {"calls", QUANTITY_COUNT, calls_of, {9, 5}},
    {"total", QUANTITY_TIME, total_of, {10, 2}},
    {"own", QUANTITY_TIME, own_of, {4, 1}},
    {"share", QUANTITY_SHARE, share_of, {11, 1}},
    {"min", QUANTITY_TIME, min_of, {3, 2}},
    {"mean", QUANTITY_TIME, mean_of, {8, 4}},
    {"max", QUANTITY_TIME, max_of, {7, 6}},
    {"waiting", QUANTITY_TIME, waiting_of, {5, 9}},
    {"in_mpi", QUANTITY_TIME, in_mpi_of, {0, 10}},
    {"computing", QUANTITY_TIME, computing_of, {0, 11}},
    {"rank_min", QUANTITY_TIME, rank_min_of, {1, 0}},
    {"rank_mean", QUANTITY_TIME, rank_mean_of, {1, 0}},
    {"rank_max", QUANTITY_TIME, rank_max_of, {2, 0}},
    {"spread", QUANTITY_RATIO, spread_of, {6, 0}},
};

struct profile_columns profile_columns(void)
{
    return (struct profile_columns){columns, COUNT_OF(columns)};
}
