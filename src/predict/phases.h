/* Divides a run into phases: the computing of some ranks between two calls that synchronise them.
 */
#pragma once

#include "predict/teams.h"

/* One rank's part of a phase. */
struct stint {
    uint32_t rank;   /* its index among the rank lanes */
    uint32_t opener; /* the stage after which it begins */
    uint32_t closer; /* the stage before which it ends. That may lie past its lane */
};

struct phase {
    uint32_t first_stint;
    uint32_t kind;
};

/* Phases that lie between the same calls. */
struct phase_kind {
    struct state_ref closer; /* of one of them; NO_STATE at the end of the run */
    bool joins_teams;        /* it compares whole teams, whose own phases come just before it */
};

struct phases {
    struct teams teams;
    ARRAY(struct phase) list; /* in the order of time for each group, and one that ends the list */
    ARRAY(struct stint) stints;
    ARRAY(struct phase_kind) kinds;
};

/* If the watch stops it, the later phases are missing. */
struct phases *phases_find(const struct run_graph *graph, struct watch *watch);
void phases_free(struct phases *phases);

static inline size_t phase_count(const struct phases *phases)
{
    return phases->list.count - 1;
}

static inline struct index_range phase_stints(const struct phases *phases, size_t phase)
{
    return (struct index_range){phases->list.at[phase].first_stint,
                                phases->list.at[phase + 1].first_stint};
}

struct span stint_span(const struct run_graph *graph, struct stint stint);
