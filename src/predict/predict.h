/* The run as it would be under some changes, as a trace of its own. */
#pragma once

#include "graph/graph.h"
#include "model/derive/derive.h"

struct prediction {
    struct trace *trace; /* the original must outlive it */
    struct mpi_facts *facts;
};

/* `changes` are as --what-if takes them. `how` gives the progress and the builder's options. False
 * if a change does not fit the trace, or the work is stopped. */
bool predict(const struct run_graph *graph, const char *const *changes, size_t count,
             struct derivation how, struct prediction *prediction, struct error *err);
