/* How much longer a change makes each stage of computing. */
#pragma once

#include "graph/graph.h"
#include "predict/change.h"

/* `growth` is by stage, and holds what earlier changes have added. */
void stretch_computing(const struct run_graph *graph, const struct run_change *change,
                       double *growth);
