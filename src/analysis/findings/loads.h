/* How unevenly the ranks compute in each phase, with the fixes so far made. */
#pragma once

#include "analysis/findings/search.h"

struct phase_figures {
    double mean, median;
    double loss;     /* by which its busiest rank exceeds the mean and the jitter */
    uint32_t leader; /* that rank's stint */
    uint32_t next;   /* the next phase of its kind with the same ranks, or NO_ID */
};

struct unevenness {
    const struct phases *phases;
    float *loads; /* by stint; NAN for a rank that is meant to idle */
    struct phase_figures *figures;
    double *kind_losses, loss;
    double deviation; /* the standard one of a load from one time to the next, as a share */
    double jitter;    /* by how much the busiest rank exceeds the mean through that alone */
    bool is_steady;   /* that is within `most_jitter`. Otherwise `jitter` holds that limit */
};

/* It lasts until the next finding is made. */
const struct unevenness *search_unevenness(struct search *s);
void unevenness_free(struct unevenness *unevenness);

/* The load that jitter alone would give its busiest rank. */
double phase_ceiling(const struct unevenness *u, size_t phase);

/* Some of the loss: that in some kinds of phase, by some ranks. */
struct excess {
    bool *kinds;
    bool *ranks; /* NULL for whichever rank is the busiest */
};

/* The phase's loss if it belongs to the excess, and otherwise 0. */
double excess_in(const struct unevenness *u, struct excess excess, size_t phase);

/* Phases with no more than this are left out of a description, since a rank leads some by chance.
 */
double excess_by_chance(const struct unevenness *u, struct excess excess);

/* Appends where the excess adds up to most, and places the finding there. */
void place_excess(struct search *s, struct finding *finding, struct excess excess);

/* evidence.c */
void show_excess(const struct search *s, struct finding *finding, struct excess excess);

/* Appends the change once for each call that ends those kinds of phase, or once for all. */
void add_phase_changes(change_texts *changes, struct search *s, const bool *kinds, const char *name,
                       double jitter, const char *terms);
