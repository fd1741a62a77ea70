/* Runs of one program at several sizes: how it scales, and what limits that. */
#pragma once

#include "analysis/scaling/measure.h"
#include "base/quantity.h"

/* In the order of PROBLEM_WORDS. */
enum problem_size { PROBLEM_AUTO, PROBLEM_FIXED, PROBLEM_GROWING };

#define PROBLEM_WORDS "auto|fixed|growing"

enum study_section { SECTION_RUNS, SECTION_POP, SECTION_ACCOUNT, SECTION_SITES, SECTIONS };

extern const char *const section_titles[SECTIONS];

#define STUDY_EXCESS_MEANING                                                                       \
    "The excess is what the largest run takes more than if the smallest scaled perfectly."

/* One figure of all runs. */
struct study_row {
    enum study_section section;
    const char *key; /* for scripts; NULL for a site */
    char *title;     /* indented under the row that it is part of */
    enum quantity quantity;
    double *values;                  /* by run; NAN where it is unknown */
    const struct scaling_site *site; /* of the largest run; NULL in other sections */
    double excess; /* of a time: how much more the largest run has than if it scaled; or NAN */
};

/* What grows fastest. It is zeroed if nothing does by much. */
struct scaling_limit {
    const char *kind;                    /* the key of its line, or "serial_part" */
    const struct study_row *line, *site; /* the latter may be NULL */
};

struct study {
    ARRAY(struct measured_run) runs; /* the smallest first */
    enum problem_size problem;
    ARRAY(struct study_row) rows; /* section by section */
    const double *speedups;       /* by run */
    struct scaling_limit limit;
    struct buffer verdict;
};

/* Add the runs and set the problem in a zeroed study, and then call this. */
void study_finish(struct study *study);
void study_free(struct study *study);

/* How many times as many threads a run has as the smallest. */
static inline double study_size(const struct study *study, size_t run)
{
    return (double)MAX(study->runs.at[run].threads, 1) / (double)MAX(study->runs.at[0].threads, 1);
}

/* The speed-up that a run would have if it scaled. */
static inline double study_ideal(const struct study *study, size_t run)
{
    return study->problem == PROBLEM_FIXED ? study_size(study, run) : 1;
}

/* The head of a run's column: "16", or "16x4" for ranks of four threads. */
struct number_text study_run_label(const struct study *study, size_t run);

/* "ranks" or "ranks x threads" */
const char *study_size_title(const struct study *study);

/* As a table shows it. */
struct number_text study_format(const struct study_row *row, size_t run);

/* POP takes an efficiency of less than 80% to need work. */
static inline bool study_is_poor(const struct study_row *row, size_t run)
{
    return row->quantity == QUANTITY_SHARE && row->values[run] < 0.8;
}

/* verdict.c */
void study_give_verdict(struct study *study, bool is_problem_given);

/* The same site in another run. It has no time if that run lacks it. */
struct scaling_site study_site(const struct measured_run *run, const struct scaling_site *like);
