/* Paths through a zone's declared routes. An edge costs its number of network links, and ties go
 * the way that SimGrid's go. */
#pragma once

#include "simulate/platform/platform.h"

/* The last edge on the way between two members, or NULL if there is no way. */
const struct edge *paths_last_edge(const struct platform *platform, struct zone *zone,
                                   uint32_t from, uint32_t to);

void paths_free(struct shortest_paths *paths);
