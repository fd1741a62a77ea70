/* The run as it would be under some changes, or on another machine, as a trace of its own. */
#pragma once

#include "graph/graph.h"
#include "model/derive/derive.h"
#include "simulate/engine.h"

struct prediction {
    struct trace *trace; /* the original must outlive it */
    struct mpi_facts *facts;
};

/* A machine to simulate the run on. */
struct target_machine {
    const char *run_name; /* for a refusal */
    struct setup setup;   /* its platform, its config and each rank's start */
    /* Gives the derivation its `machine`, which is then freed. The remark is for its name. */
    struct trace *(*describe)(void *context, const char *remark);
    void *context;
};

/* `changes` are as --what-if takes them. With a machine they are simulated, and otherwise re-timed.
 * `how` gives the progress and the builder's options. False if a change does not fit the trace, if
 * the trace lacks what a simulation needs, or if the work is stopped. */
bool predict(const struct run_graph *graph, const char *const *changes, size_t count,
             const struct target_machine *machine, struct derivation how,
             struct prediction *prediction, struct error *err);
