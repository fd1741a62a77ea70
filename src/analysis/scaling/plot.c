#include "analysis/scaling/plot.h"

#include <math.h>
#include <stdio.h>

static double scaled(const struct study *study, double speedup)
{
    return study->problem == PROBLEM_FIXED ? log2(speedup) : speedup;
}

struct study_plot study_plot_of(const struct study *study)
{
    bool is_fixed = study->problem == PROBLEM_FIXED;
    struct study_plot plot = {
        study, is_fixed ? "Speed-up, and the ideal" : "Efficiency for a growing problem",
        .high = 1};
    for (size_t run = 0; run < study->runs.count; run++) {
        double value = scaled(study, study->speedups[run]);
        plot.low = fmin(plot.low, value);
        plot.high = fmax(plot.high, fmax(value, scaled(study, study_ideal(study, run))));
    }
    double step = is_fixed ? 1 : 0.25;
    while ((plot.high - plot.low) / step > MOST_PLOT_TICKS - 1)
        step *= 2;
    for (int i = (int)ceil(plot.low / step); i * step <= plot.high; i++) {
        struct number_text label = decimal_format_percent(i * step);
        if (is_fixed)
            snprintf(label.text, sizeof label.text, "%g", exp2(i * step));
        plot.ticks[plot.tick_count].height = (i * step - plot.low) / (plot.high - plot.low);
        plot.ticks[plot.tick_count++].label = label;
    }
    return plot;
}

/* Runs of one size lie side by side. */
struct plot_point study_plot_point(const struct study_plot *plot, size_t run)
{
    const struct study *study = plot->study;
    double least = 1;
    double largest = 1;
    for (size_t each = 0; each < study->runs.count; each++) {
        least = fmin(least, study_size(study, each));
        largest = fmax(largest, study_size(study, each));
    }
    double height = plot->high - plot->low;
    return (struct plot_point){
        largest > least ? log(study_size(study, run) / least) / log(largest / least)
                        : (double)run / (double)(study->runs.count - 1),
        fmax((scaled(study, study_ideal(study, run)) - plot->low) / height, 0),
        (scaled(study, study->speedups[run]) - plot->low) / height};
}

double measured_share_up_to(const struct measured_run *run, enum account_line line)
{
    double time = 0;
    for (enum account_line each = 0; each < line; each++)
        time += run->lines[each];
    return CLAMP(time / fmax(run->focus, 1), 0, 1);
}
