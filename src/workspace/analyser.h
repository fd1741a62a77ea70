/* Works out a run's analysis, here or on a thread of its own while the viewer answers keys. */
#pragma once

#include "workspace/run.h"

bool run_analysis_has(const struct run_analysis *analysis, enum run_stage stage);

/* Adds what is missing up to the stage. False if it is stopped. */
bool run_analysis_complete(struct run_analysis *analysis, const struct trace *trace,
                           enum run_stage stage, struct progress progress);
void run_analysis_free(struct run_analysis *analysis);

struct analyser;

/* It adds to what is known, and writes to the eventfd `wake` when it is done. NULL if there is no
 * thread to be had. */
struct analyser *analyser_start(const struct trace *trace, struct run_analysis known, int wake);
bool analyser_is_done(const struct analyser *analyser);

/* Passes its progress on until it is done, or the watcher gives up. */
void analyser_await(struct analyser *analyser, struct progress progress);

/* Stops it if it is not done, and frees it. The result may be incomplete. */
struct run_analysis analyser_finish(struct analyser *analyser);
