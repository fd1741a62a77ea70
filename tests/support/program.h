/* Random programs with threads, messages and every collective, and a slow, obvious simulator of
 * them. A program is a list of steps that all ranks take in order, so it cannot deadlock. */
#pragma once

#include "support/support.h"

enum { MOST_PROGRAM_RANKS = 7, PROGRAM_STEPS = 24, PROGRAM_LATENCY_NS = 100 };

struct program_run {
    int ranks;
    char *events; /* for write_archive */
    time_ns ends[MOST_PROGRAM_RANKS];
    time_ns waited[MOST_PROGRAM_RANKS]; /* in MPI calls, on all threads of the rank */
};

/* Runs the program of that seed. All computing of the rank `scaled` takes `factor` times as long.
 * The collectives in it are marked in `used`, which is by operation. */
struct program_run program_simulate(int seed, int scaled, double factor, bool *used);
