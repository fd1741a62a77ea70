/* Where a selection's time went, by operation, lane, call path or call site. States are clipped to
 * its window. */
#pragma once

#include "analysis/profile_groups.h"
#include "analysis/waits.h"
#include "model/query/selection.h"

/* Sums are doubles, since the time of all ranks together can pass 292 years. */
struct profile_row {
    uint32_t id;    /* a group, or by rank a container */
    uint32_t depth; /* of a path: how many of the rows enclose it */
    uint64_t calls;
    double total;     /* a state that lies in another of its row counts once */
    double lengths;   /* of all its states, added up */
    double own;       /* without the states nested in it, selected or not */
    double share;     /* own time, of the life of the lanes that have such states */
    double inclusive; /* total time, of the life of the ranks, or of their other threads if those
                         have it */
    bool is_of_other_threads; /* alone, and not of any rank's first */
    time_ns shortest, longest;
    struct state_ref longest_state;
    double waiting; /* of a path: in all that it calls too. NAN where the trace hides it */
    /* Of a group: its total on the ranks with the least and the most, and on the average one. A
     * rank's threads count together, and a lane without a rank counts as one. */
    double lane_least, lane_mean, lane_most;
    uint32_t most_on;
    /* Of a lane, whatever operations are selected: its time in MPI calls and outside them. NAN
     * in a trace without calls. */
    double in_mpi, computing;
};

typedef ARRAY(struct profile_row) profile_rows;

struct profile {
    struct profile_groups groups;
    profile_rows rows;
};

/* Lanes come in their order, paths by inclusive share, and the others by own time. Walks the
 * selected states, and is incomplete if the watch is stopped. */
struct profile profile_make(const struct waits *waits, const struct selection *selection,
                            enum profile_axis axis, struct watch *watch);
void profile_free(struct profile *profile);

/* Largest first. Paths stay a tree: each comes after its caller, among the others that it calls. */
void profile_sort(struct profile *profile, double (*figure)(const struct profile_row *row));

/* Not for a profile by rank. */
static inline const struct profile_group *profile_row_group(const struct profile *profile,
                                                            const struct profile_row *row)
{
    return &profile->groups.list.at[row->id];
}

static inline double profile_mean(const struct profile_row *row)
{
    return row->calls > 0 ? row->lengths / (double)row->calls : 0;
}
