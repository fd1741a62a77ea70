/* A run that is open: its trace, how that was read, and what has been worked out from it. The
 * command line and the viewer both get their traces, predictions and analyses from here. */
#pragma once

#include "analysis/diagnosis.h"
#include "base/arena.h"
#include "import/import.h"

/* All that the command line says about how a run is made. */
struct run_source {
    ARRAY(const char *) paths;
    struct import_options import;
    ARRAY(const char *) what_ifs;
    const char *step; /* the terms that find what marks an iteration, or NULL */
};

/* What only steers one load is left out. */
struct run_source run_source_copy(const struct run_source *source);

/* Whether a trace that was read with times of its own is to be simulated. */
bool run_source_simulates(const struct run_source *source, const struct trace *trace);

/* Frees its lists, but not their texts. */
void run_source_free(struct run_source *source);

/* Each needs those before it. */
enum run_stage { RUN_FACTS, RUN_GRAPH, RUN_WAITS, RUN_DIAGNOSIS };

/* Its parts are NULL until they are worked out. */
struct run_analysis {
    const char *step; /* see struct run_source */
    struct mpi_facts *facts;
    struct run_graph *graph;
    struct waits *waits;
    struct selection *everything;
    struct diagnosis *diagnosis; /* of the whole run */
};

struct run {
    const struct trace *trace;
    struct run_source source;
    time_ns load_time;
    struct run_analysis analysis;
    struct analyser *analyser; /* at work on the rest of that, or NULL */

    struct trace *own_trace;
    struct run *parent;      /* that it was predicted or simulated from, and holds; or NULL */
    struct replay *replay;   /* what a replay's files say, if it was kept */
    struct machine *machine; /* that its own times were simulated on, for other runs; or NULL */
    bool is_derived;         /* from its parent's times */
    struct arena texts;      /* of its source */
    unsigned holders;
};

/* Each function that returns a run gives the caller a hold on it. On failure it returns NULL. */
struct run *run_hold(struct run *run);
void run_release(struct run *run);

/* The run takes the trace. The source's paths, platform and step must outlive it. */
struct run *run_of_trace(struct trace *trace, const struct run_source *source);

/* Reads the files, and leaves the changes aside. Stopping it gives a partial trace. Only a replay
 * that is kept can be simulated again. */
struct run *run_read(const struct run_source *source, bool keeps_replay, struct progress progress,
                     struct error *err);

/* NULL in place of a run that is only partly there, which would pass for a short one. */
struct run *run_unless_stopped(struct run *run, struct error *err);

/* The run as it was read, under the source's changes and on its platform. That way one command line
 * repeats any prediction. The trace is not read again. */
struct run *run_derive(struct run *run, const struct run_source *source, struct progress progress,
                       struct error *err);

/* The same for a run that is not shown beside its prediction, and that stays if the source asks for
 * none. It takes over the caller's hold. */
struct run *run_replace_by_prediction(struct run *run, const struct run_source *source,
                                      struct progress progress, struct error *err);

/* The run with more changes. */
struct run *run_predict(struct run *run, const char *const *changes, size_t count,
                        struct progress progress, struct error *err);

#define NEEDS_PLATFORM "a recorded run must be opened with --platform to be simulated"

bool run_can_be_simulated(const struct run *run);

/* The simulation with one more KEY:VALUE, and the same changes. */
struct run *run_with_setting(struct run *run, const char *setting, struct progress progress,
                             struct error *err);

/* Reads the files anew, and applies the same changes. */
struct run *run_reload(const struct run *run, struct progress progress, struct error *err);

/* False if the trace came through a pipe. */
bool run_can_be_reloaded(const struct run *run, struct error *err);

/* Works out what is missing up to that stage, or waits for the analyser. False if it is stopped. */
bool run_need(struct run *run, enum run_stage stage, struct progress progress);

void run_forget_analysis(struct run *run);

/* It first finds the iterations if the filter names some. The run must outlive the selection. */
struct selection *run_select(struct run *run, const char *filter, struct progress progress,
                             struct filter_error *err);

/* The same, for a caller that sees to selection_finish. */
struct selection *run_begin_selection(struct run *run, const char *filter, struct progress progress,
                                      struct filter_error *err);

/* Has a thread do the whole analysis, unless that is done or under way. It writes to the eventfd
 * `wake` when it is done. */
void run_analyse_in_background(struct run *run, int wake);

/* Takes over what that thread has found, if it is done. Returns whether it is still at work. */
bool run_collect(struct run *run);
