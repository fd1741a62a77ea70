/* A study's speed-up as points in a unit square, for the viewer and for figures. Sizes are on a
 * logarithmic scale, and so is the speed-up of a fixed problem. */
#pragma once

#include "analysis/scaling/study.h"

enum { MOST_PLOT_TICKS = 7 };

struct study_plot {
    const struct study *study;
    const char *title;
    double low, high;
    struct {
        double height;
        struct number_text label;
    } ticks[MOST_PLOT_TICKS];
    size_t tick_count;
};

struct plot_point {
    double x, ideal;
    double measured; /* NAN if the run has no speed-up */
};

struct study_plot study_plot_of(const struct study *study);
struct plot_point study_plot_point(const struct study_plot *plot, size_t run);

/* The share of a run's focus in the lines of its account before this one. */
double measured_share_up_to(const struct measured_run *run, enum account_line line);
