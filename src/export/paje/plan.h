/* When containers and link halves are due in an exported Paje file. */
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

struct plan {
    ARRAY(struct due_container) creations, ends; /* by time: parents are first and last */
    ARRAY(struct due_half) halves;               /* by state and time; NO_STATE comes last */
    size_t *first_half;                          /* by level */
    size_t first_loose_half;
};

struct plan plan_make(const struct selection *selection);
void plan_free(struct plan *plan);
