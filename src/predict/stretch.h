/* How much longer the changes make each stage of computing. A rank that is given work where it has
 * none does that after the stage before, so any stage can grow. */
#pragma once

#include "predict/retime.h"

/* Sets the changes, and has the shifts say how much each stage grows. */
void retiming_stretch(struct retiming *retiming, const struct run_change *changes, size_t count);

/* The computing that one change applies to. */
struct cover {
    const struct run_graph *graph;
    const struct run_change *change; /* NULL for all that lies in `window` */
    struct span window;
    interval_set *spans; /* by container; NULL if `window` says it all */
    double *growth;      /* by stage */
};

/* As earlier changes have left it. */
double cover_time(const struct cover *cover, uint32_t container, size_t stage);
