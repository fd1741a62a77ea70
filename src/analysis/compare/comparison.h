/* What changed from one run to another. The two may differ in format and in their number of ranks.
 */
#pragma once

#include "analysis/diagnosis.h"

enum { RUN_A, RUN_B, RUNS };

/* Every instant of a lane belongs to one operation, so their changes add up to that of all time. */
struct operation_change {
    const char *name, *short_name; /* as the first run that has it spells it */
    bool is_call;
    uint64_t calls[RUNS];
    double total[RUNS]; /* on all lanes together, without what is nested in it */
};

struct rank_change {
    int32_t rank;
    double computing[RUNS], waiting[RUNS]; /* NAN in a run that lacks the rank */
};

enum fate {
    FAULT_GONE,
    FAULT_NEW,
    FAULT_STAYS,
    FAULT_UNKNOWN /* the run that does not show it might not be able to */
};

struct fault_change {
    enum fate fate;
    const struct finding *findings[RUNS]; /* NULL in a run that does not show it */
    double gains[RUNS];                   /* of its fix; NAN where it is gone or cannot be told */
};

struct comparison {
    const struct diagnosis *runs[RUNS];
    time_ns elapsed[RUNS];
    size_t lanes[RUNS];                        /* whose time is counted */
    ARRAY(struct operation_change) operations; /* the largest change for the average lane first */
    ARRAY(struct rank_change) ranks;           /* by rank */
    ARRAY(struct fault_change) faults;         /* by fate, and then by gain */
    struct buffer doubt;    /* why the lengths may not be those of the runs, or empty */
    struct buffer headline; /* "31% faster" */
    struct buffer in_focus; /* the same of the focus, if that is much more or less; or empty */
    struct buffer reason;   /* the sentences that follow it */
};

/* The diagnoses must outlive every use of the result but comparison_free. NULL if it is stopped. */
struct comparison *comparison_new(const struct diagnosis *a, const struct diagnosis *b,
                                  struct progress progress);
void comparison_free(struct comparison *comparison);

/* Appends whole sentences: how much faster or slower B is, and why. */
void comparison_add_text(struct buffer *out, const struct comparison *comparison,
                         const char *name_a, const char *name_b);

/* How much longer B takes, as a share of A. */
double comparison_slowdown(const struct comparison *comparison);

/* A's time divided by B's. NAN if the lengths are in doubt. */
double comparison_speedup(const struct comparison *comparison);

/* For the average lane, so that it makes sense for any numbers of ranks. */
static inline double comparison_mean(const struct comparison *comparison,
                                     const struct operation_change *operation, int run)
{
    return operation->total[run] / (double)MAX(comparison->lanes[run], 1);
}

static inline double comparison_mean_change(const struct comparison *comparison,
                                            const struct operation_change *operation)
{
    return comparison_mean(comparison, operation, RUN_B) -
           comparison_mean(comparison, operation, RUN_A);
}

static inline const struct trace *comparison_trace(const struct comparison *comparison, int run)
{
    return comparison->runs[run]->waits->trace;
}

static inline int32_t comparison_rank_of(const struct comparison *comparison, int run,
                                         uint32_t lane)
{
    return trace_container(comparison_trace(comparison, run), lane)->rank;
}

/* Of the whole run, whatever is selected. */
static inline size_t comparison_run_size(const struct comparison *comparison, int run)
{
    return comparison->runs[run]->waits->ranks.count;
}

/* The later of the runs that show it. */
static inline int fault_change_run(const struct fault_change *fault)
{
    return fault->findings[RUN_B] ? RUN_B : RUN_A;
}

/* "gone", "new", "stays" or "unknown". */
const char *fate_name(enum fate fate);

/* Appends "NAME: 16 ranks in 2.1 s", and what that is predicted for or simulated on. */
void run_add_title(struct buffer *out, const struct trace *trace, const char *name,
                   time_ns elapsed);
