/* A run in which every rank computes and then enters an Allreduce, over and over. Its times follow
 * from arithmetic. All are in microseconds. */
#pragma once

#include "support/paje.h"

enum { ALLREDUCE_US = 100 };

struct lockstep {
    int ranks, iterations;
    int (*work)(int rank, int iteration);
};

/* Two kinds of `work`. With the first an iteration takes 1 ms. With the second, rank 2 computes for
 * 1 ms more in iterations 20 to 29. */
int lockstep_even(int rank, int iteration);
int lockstep_slow_phase(int rank, int iteration);

/* The most that any rank computes in the iteration. The next one starts ALLREDUCE_US later. */
int lockstep_longest(struct lockstep run, int iteration);

/* It writes trace.paje. */
const struct trace *lockstep_load(struct lockstep run);
