/* Finds the loop that one rank's calls repeat. */
#pragma once

#include "model/trace.h"

typedef ARRAY(time_ns) edge_list;

/* Where each iteration begins, and then where the last one ends. Empty if the calls repeat no loop.
 * With `wanted` above 0, it is the loop of exactly so many iterations or none. */
edge_list period_find(const struct trace *trace, uint32_t container, size_t wanted);
