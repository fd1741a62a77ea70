/* The figures of each iteration. */
#pragma once

#include "analysis/waits.h"
#include "model/query/selection.h"

struct iteration_row {
    uint32_t number;
    struct span span;
    double waiting;   /* on the selected ranks together */
    uint32_t slowest; /* the lane that computes the longest, or NO_ID if none does */
};

typedef ARRAY(struct iteration_row) iteration_rows;

/* Those that the selection's window and its iter terms keep. */
iteration_rows iteration_table(const struct waits *waits, const struct selection *selection);
