/* The chain of work that decided when a run, or a window of it, ended. */
#pragma once

#include "analysis/waits.h"

/* The path from `at` to the start of the next leg. */
struct leg {
    time_ns at;
    uint32_t container;
};

struct critical_path {
    struct span span;
    ARRAY(struct leg) legs; /* in time order; none is empty; there are none without MPI calls */
    interval_set *on_path;  /* by container */
    size_t containers;
};

struct critical_path critical_path_find(const struct waits *waits, struct span span);

/* Those that start in the span. */
struct index_range critical_path_legs(const struct critical_path *path, struct span span);

void critical_path_free(struct critical_path *path);
