/* Makes one trace from another: a subset of it, or the same run with new times. */
#pragma once

#include "base/progress.h"
#include "model/derive/time_map.h"
#include "model/query/selection.h"

struct derivation {
    /* If it keeps everything, all containers, states and links keep their numbers. Otherwise the
     * result is what exporting the selection and reading that back would give. */
    const struct selection *selection;
    const struct time_maps *times; /* NULL to keep the times; only for everything */
    const char *predicted_for;     /* the changes that give those times */
    const char *doubt;             /* why they may be wrong, or NULL */
    const struct trace *machine;   /* if they are simulated: its platform, files and problems */
    const char *caveat;            /* a sentence for the diagnosis, or NULL */
    const struct problem
        *clock_shifts; /* if the times align clocks: these replace the links that went backwards */
    size_t clock_shift_count;
    bool spills_early, skips_link_order; /* see the builder's functions of these names */
    struct progress progress;
};

/* NULL if it is stopped. The result shares texts with the original, which must outlive it. */
struct trace *trace_derive(const struct derivation *derivation);
