/* One measure of each lane over time, which a heat map shows in place of states. */
#pragma once

#include "analysis/heat/ramp.h"
#include "analysis/waits.h"
#include "model/query/time_by_value.h"

/* In the order of SHOW_WORDS. All but the first two are heat maps. */
enum show {
    SHOW_AUTO,
    SHOW_STATES,
    SHOW_MPI,
    SHOW_WAITING,
    SHOW_BLAME,
    SHOW_FUNCTION,
    SHOW_CORE,
    SHOW_COUNTER,
    SHOWS
};

#define SHOW_WORDS "auto|states|mpi|waiting|blame|function|core|counter"

const char *show_word(enum show show);

static inline bool show_needs_waits(enum show show)
{
    return show == SHOW_WAITING || show == SHOW_BLAME;
}

/* The type of the variables that SHOW_CORE shows, or that SHOW_COUNTER shows as the one of that
 * number. NO_ID if no rank has such. */
uint32_t show_variable_type(const struct trace *trace, enum show show, uint32_t counter);

/* Whether the trace has what it takes. */
bool show_is_possible(const struct trace *trace, enum show show, uint32_t counter);

struct heat_request {
    enum show measure;
    uint32_t counter;
    const struct waits
        *waits; /* may be NULL if the measure needs none; iterations are then unknown */
};

struct heat_lane {
    uint32_t container, position, track;
    struct span life;
    const struct variable *variable; /* if the measure is one */
    const interval_set *waiting;     /* if all its own waits count, or else NULL */
    ramp waited;                     /* for any other measure of waits */
    float *totals;                   /* running totals by boundary, or NULL */
};

struct heat {
    const struct selection *selection;
    struct time_by_value *times;
    struct time_by_value *own_times; /* where it was given none, or those do not fit */
    const struct waits *waits;
    enum show measure;
    uint32_t counter;
    bool counts_all_states;        /* that the selection keeps, and not only its calls */
    ARRAY(struct heat_lane) lanes; /* those that make calls, or all if none does */

    /* Cells are stretched to the nearest of these boundaries, so that each holds whole iterations.
     */
    ARRAY(time_ns) boundaries;
    bool cuts_are_iterations;
};

/* The arguments must outlive it. `times` may be NULL. */
struct heat *heat_new(const struct selection *selection, struct time_by_value *times,
                      struct heat_request request);

/* Call before a picture is made of it. Where there are too many lanes to measure each cell of each
 * frame anew, it adds up each one's totals. */
void heat_prepare_cells(struct heat *heat);

static inline bool heat_is_as_asked(const struct heat *heat, struct heat_request request)
{
    return heat && heat->measure == request.measure && heat->counter == request.counter &&
           heat->waits == request.waits;
}

void heat_free(struct heat *heat);

/* "in MPI", "waiting" and so on, to follow a figure. */
const char *heat_title(const struct heat *heat);

/* A counter's level, or else a percentage. */
struct number_text heat_format(const struct heat *heat, double share);

/* The time within the span that the lane spends in the measured activity. For blame, it is the
 * waiting that the lane causes the average rank, and for a variable its integral. */
double heat_amount(const struct heat *heat, const struct heat_lane *lane, struct span span);

/* The function in which the lane computes most within the span, or NO_ID. */
uint32_t heat_function(const struct heat *heat, const struct heat_lane *lane, struct span span);

/* Calls `work` for each lane, on several threads if so many cells a lane are worth it. The work
 * must measure with the heat that it is handed. */
typedef void heat_lane_work(void *context, const struct heat *heat, size_t place);
void heat_each_lane(const struct heat *heat, size_t cells, heat_lane_work *work, void *context);

/* For qsort_r on containers' ids: the highest of `scores`, which are doubles by container, first.
 */
int heat_compare_scores(const void *left, const void *right, void *scores);

/* Puts the lanes with the highest score first. `scores` is by container; NULL restores the
 * order of the trace. */
void heat_sort(struct heat *heat, const double *scores);

/* Whether calls start in so many of the window's columns that states can no longer be told apart.
 */
bool heat_suits(const struct selection *selection, const struct time_by_value *times,
                struct span window, int columns);
