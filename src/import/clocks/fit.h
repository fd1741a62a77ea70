/* Finds a correction for each clock under which nothing happens before its cause. */
#pragma once

#include "base/array.h"
#include "base/time.h"

struct timed_message {
    uint32_t clocks[2]; /* by side */
    time_ns at[2];
};

/* One rank's times. Every clock has the same meetings: collectives that no rank leaves before all
 * have come. */
struct clock_readings {
    struct span life;
    ARRAY(struct span) meetings;
    time_ns started; /* when it left Init, or TIME_MIN */
};

struct clock_evidence {
    ARRAY(struct clock_readings) clocks;
    ARRAY(struct timed_message) messages;
    size_t meeting_count;
    bool meetings_bind; /* they are known to be on all ranks, and so are more than a hint */
};

/* A line through a rank's own time, and then a broken line through the result. */
struct clock_correction {
    time_ns anchor;
    double offset, drift;
    double *knots; /* at even steps over the fit's span */
};

struct clock_fit {
    struct clock_correction *corrections; /* by clock */
    size_t knot_count;
    struct span span;
    bool explains_all;
    size_t parameters; /* that it has changed */
};

/* How many effects precede their causes. */
size_t clock_evidence_conflicts(const struct clock_evidence *evidence);

/* Where no correction explains all, it gives the lines that the meetings suggest. */
struct clock_fit clock_fit_make(const struct clock_evidence *evidence);
void clock_fit_free(struct clock_fit *fit, size_t clocks);

/* The rank's own time at a knot, and what that is corrected to. */
struct span clock_fit_knot(const struct clock_fit *fit, uint32_t clock, size_t knot);
