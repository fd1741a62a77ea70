/* A gate is a dependency that the simulator does not model, such as one between threads or in a
 * collective on a file. It holds its stage up as it does in a re-timing. */
#pragma once

#include "predict/rerun/duties.h"

struct gates {
    struct retiming *retiming;
    const struct duties *duties;
    bool *is_settled;                     /* by stage */
    uint32_t *first_waiter, *next_waiter; /* by stage: the stages that wait for it to be settled */
    uint32_t *passed;                     /* by meeting: how many of its dependencies are met */
    id_list woken;
    id_list resumed; /* actors that may look at their gates again */
};

struct gates gates_new(struct retiming *retiming, const struct duties *duties);
void gates_free(struct gates *gates);

/* Whether all sources of a stage's gates have their shifts. If not, its actor is resumed later. */
bool gates_are_open(struct gates *gates, uint32_t stage);

/* The least shift that open gates allow; minus infinity if there is none. */
double gates_shift(const struct gates *gates, uint32_t stage);

void gates_settle(struct gates *gates, uint32_t stage, double shift);
