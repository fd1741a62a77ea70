/* Flows that drain through shared resources: transfers through network links, computations through
 * hosts. Their rates are the weighted max-min shares. The cost of a start or an end depends on how
 * many bottlenecks it affects, and not on how many flows those hold back. */
#pragma once

#include "base/id.h"

#include <stdbool.h>
#include <stddef.h>

struct use {
    uint32_t resource;
    double weight;
};

/* What a flow asks for. It must outlive the flow. */
struct demand {
    const struct use *uses; /* each resource once */
    size_t use_count;
    double penalty, cap;
};

struct sharing *sharing_new(void);
void sharing_free(struct sharing *sharing);

uint32_t sharing_add_resource(struct sharing *sharing, double capacity, bool fatpipe);

/* The flow starts at the next call of sharing_next_finish. Of its share, the part `efficiency`
 * makes progress. The demand must use some resource. */
void sharing_start(struct sharing *sharing, const struct demand *demand, double work,
                   double efficiency, uint32_t owner);

/* Brings the shares up to date, and returns when the next flow ends: infinity if there is none. */
double sharing_next_finish(struct sharing *sharing, double now);

/* Ends one flow that is due and returns its owner, or NO_ID. Flows that are due together end in
 * the order in which they started. */
uint32_t sharing_take_finished(struct sharing *sharing, double now);
