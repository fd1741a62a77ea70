/* Where a selection's time went, by operation or by lane. States are clipped to its window. */
#pragma once

#include "analysis/waits.h"
#include "model/query/selection.h"

enum profile_axis { PROFILE_BY_OPERATION, PROFILE_BY_RANK };

/* Sums are doubles, since the time of all ranks together can pass 292 years. */
struct profile_row {
    uint32_t id; /* a value, or a container */
    uint64_t calls;
    double total;
    double own;   /* without the states nested in it, selected or not */
    double share; /* own time, of the life of the lanes that have such states */
    time_ns shortest, longest;
    struct state_ref longest_state;
    double waiting;
    /* Of an operation: its total on the lanes with the least and the most, and on the average one.
     */
    double lane_least, lane_mean, lane_most;
    uint32_t most_on;
    /* Of a lane, whatever operations are selected: its time in MPI calls and outside them. NAN
     * in a trace without calls. */
    double in_mpi, computing;
};

typedef ARRAY(struct profile_row) profile_rows;

/* Operations by own time, lanes in their order. Walks the selected states. */
profile_rows profile_make(const struct waits *waits, const struct selection *selection,
                          enum profile_axis axis);

static inline double profile_mean(const struct profile_row *row)
{
    return row->calls > 0 ? row->total / (double)row->calls : 0;
}
