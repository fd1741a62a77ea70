/* What a scaling study keeps of one run, so that only one trace need be in memory at a time. */
#pragma once

#include "analysis/diagnosis.h"

/* The calls that are made at one place in the program, or the computing that leads up to them. */
struct scaling_site {
    char *call;     /* "Allreduce at sum (cg.c:57)" */
    char *caller;   /* the line that calls the function around it; or NULL */
    char *function; /* that has most of the computing; or NULL */
    bool is_computing;
    enum purpose purpose; /* of the calls */
    double on_path;       /* on the critical path. Those of all sites add up to the run's length */
    double mean, median;  /* over the ranks */
    int32_t lone_rank;    /* that has most of all the time above the median; or NO_RANK */
};

enum counter { INSTRUCTIONS, CYCLES, COUNTERS };

struct measured_run {
    char *name;
    char *doubt;           /* why its length is not that of a whole run; or NULL */
    char *basis;           /* what its times are predicted for or simulated on; or NULL */
    size_t ranks, threads; /* the latter of all ranks together */
    uint32_t iterations;
    double elapsed, focus;
    double lines[LINES], efficiency[FACTORS];
    double useful;           /* the computing of all threads in the focus */
    double counts[COUNTERS]; /* in that computing; NAN unless the trace has them */
    ARRAY(struct scaling_site) sites;
};

struct measured_run measure_run(const struct diagnosis *diagnosis, const char *name);
void measured_run_free(struct measured_run *run);

/* sites.c */
void measure_sites(struct measured_run *run, const struct diagnosis *diagnosis);
