/* Flows that drain through shared resources: transfers through network links, computations through
 * hosts. A change re-solves only the flows that it is connected to. */
#pragma once

#include "simulate/network/time_heap.h"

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

struct flow {
    const struct demand *demand; /* NULL once it has ended */
    uint32_t owner;
    double efficiency;       /* of its share, the part that makes progress */
    double remaining, since; /* the work that was left at that time */
    double share, finish;
    uint64_t round; /* of solving in which it was last seen */
    bool fixed;
};

struct resource {
    double capacity;
    bool fatpipe;
    ARRAY(uint32_t) flows;
    uint64_t round;
    bool changed;
    double left, usage; /* while solving: the capacity, and weights over penalties, not yet fixed */
    size_t unfixed;
};

typedef ARRAY(uint32_t) id_list;

/* A zeroed one is empty. */
struct sharing {
    ARRAY(struct resource) resources;
    ARRAY(struct flow) flows;
    id_list changed, ended, spare, saturated;
    id_list connected_flows, connected_resources; /* the part being solved */
    struct heap finishes, levels;
    uint64_t round;
};

uint32_t sharing_add_resource(struct sharing *sharing, double capacity, bool fatpipe);

/* The demand must use some resource. */
void sharing_start(struct sharing *sharing, const struct demand *demand, double work,
                   double efficiency, uint32_t owner);

/* Brings the shares up to date, and returns when the next flow ends: infinity if there is none. */
double sharing_next_finish(struct sharing *sharing, double now);

/* Ends one flow that is due and returns its owner, or NO_ID. */
uint32_t sharing_take_finished(struct sharing *sharing, double now);

void sharing_free(struct sharing *sharing);

/* Gives the connected flows their weighted max-min shares. */
void maxmin_solve(struct sharing *sharing);
