/* How the durations of one row of a profile are spread. */
#pragma once

#include "analysis/profile.h"

/* One for each column of a wide terminal. */
enum { MOST_BUCKETS = 256 };

struct histogram {
    time_ns shortest, longest;
    bool logarithmic; /* else the buckets are equally wide */
    int buckets;
    uint64_t counts[MOST_BUCKETS];
};

/* Walks the states of the levels that hold the row's. */
struct histogram histogram_make(const struct selection *selection, struct profile_groups *groups,
                                const struct profile_row *row, int buckets);

/* The duration at a place from 0 to 1 along its axis. */
time_ns histogram_duration(const struct histogram *histogram, double place);
