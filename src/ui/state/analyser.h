/* Finds a trace's waits and faults on a thread of its own, while the viewer answers keys. Meanwhile
 * nothing else may ask for the trace's MPI facts. */
#pragma once

#include "analysis/diagnosis.h"

struct run_analysis {
    struct waits *waits;
    struct selection *everything;
    struct diagnosis *diagnosis;
};

void run_analysis_free(struct run_analysis *analysis);

/* Adds what is missing, on this thread. False if it is stopped before the waits are found. */
bool run_analysis_complete(struct run_analysis *analysis, const struct trace *trace,
                           struct progress progress);

struct analyser;

/* It writes to the eventfd `wake` when it is done. NULL if there is no thread to be had. */
struct analyser *analyser_start(const struct trace *trace, int wake);

bool analyser_is_done(const struct analyser *analyser);

/* Sleeps until it is done, or the watcher gives up. */
bool analyser_await(struct analyser *analyser, struct progress progress);

/* Stops it if it is not done, and frees it. The result may be incomplete or empty. */
struct run_analysis analyser_finish(struct analyser *analyser);
