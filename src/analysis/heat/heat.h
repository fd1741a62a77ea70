/* One measure of each lane over time, which a heat map shows in place of states. */
#pragma once

#include "analysis/heat/ramp.h"
#include "analysis/waits.h"
#include "model/query/time_by_value.h"

/* In the order of SHOW_WORDS. The last three are measures. */
enum show { SHOW_AUTO, SHOW_STATES, SHOW_MPI, SHOW_WAITING, SHOW_BLAME, SHOWS };

#define SHOW_WORDS "auto|states|mpi|waiting|blame"

const char *show_word(enum show show);

static inline bool show_needs_waits(enum show show)
{
    return show == SHOW_WAITING || show == SHOW_BLAME;
}

struct heat_lane {
    uint32_t container, track;
    struct span life;
    const interval_set *waiting; /* if all its own waits count, or else NULL */
    ramp waited;                 /* for any other measure of waits */
    float *totals;               /* running totals by boundary, or NULL */
};

struct heat {
    const struct selection *selection;
    struct time_by_value *times;
    struct time_by_value
        *own_times; /* its own totals by value, if the shared ones do not fit the selection */
    enum show measure;
    bool counts_all_states;        /* that the selection keeps, and not only its calls */
    ARRAY(struct heat_lane) lanes; /* those that make calls, or all if none does */

    /* Cells are stretched to the nearest of these boundaries, so that each holds whole iterations.
     */
    ARRAY(time_ns) boundaries;
    bool cuts_are_iterations;
    bool keeps_totals; /* there are too many lanes to measure each cell of each frame anew */
};

/* The arguments must outlive it. `waits` may be NULL for SHOW_MPI, but iterations are then unknown.
 */
struct heat *heat_new(const struct selection *selection, struct time_by_value *times,
                      const struct waits *waits, enum show measure);
void heat_free(struct heat *heat);

/* "in MPI", "waiting" and so on, to follow a share. */
const char *heat_title(const struct heat *heat);

/* The time within the span that the lane spends in the measured activity. For blame, it is the
 * waiting that the lane causes the average rank. */
double heat_amount(const struct heat *heat, const struct heat_lane *lane, struct span span);

/* Calls `work` for each lane, on several threads if so many cells a lane are worth it. The work
 * must measure with the heat that it is handed. */
typedef void heat_lane_work(void *context, const struct heat *heat, size_t place);
void heat_each_lane(const struct heat *heat, size_t cells, heat_lane_work *work, void *context);

/* For qsort_r on containers' ids: the highest of `scores`, which are doubles by container, first.
 */
int heat_compare_scores(const void *left, const void *right, void *scores);

/* Puts the lanes with the highest score first. `scores` is by container. */
void heat_sort(struct heat *heat, const double *scores);

/* Whether calls start in so many of the window's columns that states can no longer be told apart.
 */
bool heat_suits(const struct selection *selection, const struct time_by_value *times,
                struct span window, int columns);
