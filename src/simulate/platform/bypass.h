/* Routes that a zone declares in place of what its routing would find. */
#pragma once

#include "simulate/platform/platform.h"

/* Takes over the edge's network links. False if that bypass was declared before. */
bool bypass_add(struct zone *zone, struct edge edge);

/* The bypass that applies between two nodes, or NULL. `zone` is the lowest that holds both. */
const struct edge *bypass_find(const struct platform *platform, const struct zone *zone,
                               uint32_t from, uint32_t to);
