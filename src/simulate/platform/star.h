/* Cluster and Vivaldi zones, in which each member has one link up and one link down. */
#pragma once

#include "simulate/platform/platform.h"

/* How one member is joined to the others. */
struct spoke {
    uint32_t up, down;
    double x_ms, y_ms, height_ms; /* Vivaldi's coordinates */
    bool is_attached, has_coordinates;
};

struct star {
    ARRAY(struct spoke) spokes; /* by vertex */
    uint32_t backbone;          /* NO_ID if there is none */
};

struct star *star_new(void);
void star_free(struct star *star);

/* Valid until the next call. */
struct spoke *star_spoke(struct star *star, uint32_t vertex);
void star_attach(struct spoke *spoke, uint32_t up, uint32_t down);

/* Adds the links between two members. One that is not attached, such as a router, has none. */
void star_route(struct star *star, uint32_t from, uint32_t to, network_link_list *network_links);

/* The latency that Vivaldi's coordinates add. False if either member has none. */
bool star_distance(struct star *star, uint32_t from, uint32_t to, double *seconds);
