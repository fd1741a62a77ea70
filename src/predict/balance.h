/* Compares the ranks of a phase, and moves work between them. */
#pragma once

#include "predict/stretch.h"

/* How long a rank computes in a phase. */
struct load {
    uint32_t stint, rank;
    double own;
    double time; /* the same, or the mean of its team in a phase that joins teams */
};

/* Those that can share their work. A team that serves is among them only if it has more than they.
 */
struct phase_loads {
    ARRAY(struct load) loads;
    double mean;
};

/* It keeps the array of `out`. */
void phase_measure(struct phase_loads *out, const struct cover *cover, const struct phases *phases,
                   size_t phase);

/* Applies balance or trim. */
void balance_phases(const struct cover *cover, const struct phases *phases);
