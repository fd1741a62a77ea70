/* A selection's waits, added up by who or what is to blame. */
#pragma once

#include "analysis/diagnosis.h"

struct wait_sum {
    double time;
    uint32_t victims;   /* the lanes that lost some of it */
    double most_of_one; /* that any one of them lost */
    const struct wait *worst;
    double worst_time;
    uint32_t victim; /* the last one, and what it has lost so far */
    double of_victim;
};

/* What one container is charged with, by kind of wait. */
struct charges {
    struct wait_sum computing[WAIT_KINDS];
    double busy[WAIT_KINDS]; /* at work in other MPI calls */
};

struct wait_totals {
    struct charges *charges; /* by container */
    struct wait_sum all[WAIT_KINDS];
    double serial[WAIT_KINDS]; /* the part of each that is down to chains of blocking sends */
    double tracer[WAIT_KINDS]; /* the part that is down to the tracer */
    const struct wait *longest_chain;
};

struct wait_totals wait_totals_make(const struct waits *waits, const struct selection *selection);
void wait_totals_free(struct wait_totals *totals);
