/* Puts the containers in the order of their lanes. */
#pragma once

#include "model/trace.h"

/* From names and parents, derives the trace's `order` and each container's rank, label, position,
 * subtree and depth. */
void tree_arrange(struct trace *trace);
