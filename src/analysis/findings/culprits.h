/* Finds the fewest ranks that most of the uneven work comes from. */
#pragma once

#include "analysis/findings/loads.h"

struct culprits {
    struct excess excess;
    id_list ranks; /* worst first, by index among the rank lanes; none if no ranks are at fault */
    double
        *surplus; /* by rank: how much longer than the mean it computes in those kinds of phase */
    double loss;  /* in those kinds */
    double loss_without; /* what the other ranks would leave of it */
    double noise;        /* the part of that which no surplus explains */
    double mean;         /* the mean rank's computing in them */
};

/* In the kinds of phase that `kinds` has, or in all if that is NULL. */
struct culprits culprits_find(struct search *s, const bool *kinds);

/* Those that are slower than the median nearly all the time, whoever is the busiest. */
struct culprits culprits_find_steady(struct search *s);

/* False where the ranks' work differs by small steps, so that those at the top are no more at fault
 * than the next. */
bool culprits_stand_apart(const struct culprits *c, const struct search *s);

/* Their containers, for the caller to free. */
id_list culprits_lanes(const struct culprits *c, const struct search *s);

void culprits_free(struct culprits *culprits);
