/* When containers and link halves are due in a trace that is written in the order of time. */
#pragma once

#include "model/query/selection.h"

struct due_container {
    time_ns at;
    uint32_t container;
    int64_t tie_break;
};

struct due_half {
    struct state_ref inside; /* on top when it is written, so that it is bound to it again */
    time_ns at;
    uint32_t link;
    enum side side;
};

enum plan_layout {
    PLAN_ONE_STREAM,
    /* Only messages and one-sided transfers. Both halves of the latter go to the side that makes
     * it, and loose halves are grouped by container. */
    PLAN_BY_CONTAINER,
};

struct plan {
    const struct selection *selection;
    enum plan_layout layout;
    ARRAY(struct due_container) creations, ends; /* by time: parents are first and last */
    struct {
        struct due_half *at;
        size_t count;
    } halves;           /* by state and time; loose ones, in no state, come last */
    size_t *first_half; /* by level: the next that is to be written */
    size_t first_loose_half;
};

/* Where memory is short, the halves lie in a nameless file in the folder. */
struct plan plan_make(const struct selection *selection, enum plan_layout layout);
void plan_free(struct plan *plan);

/* The rest is for PLAN_BY_CONTAINER. */
struct index_range plan_loose_halves_of(const struct plan *plan, uint32_t container);
