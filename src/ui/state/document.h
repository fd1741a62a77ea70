/* A run that is open in the viewer, with the caches that hold under any filter. Panes may share
 * one.
 */
#pragma once

#include "ui/screen/palette.h"
#include "workspace/feed.h"

struct document {
    struct run *run;
    const struct trace *trace; /* the run's */
    unsigned generation;       /* counts the runs that it has held, from 1 */
    struct buffer name;        /* of the file, fit to show */
    struct progress progress;  /* watches long work on the run */
    int wake;                  /* as document_advance was last given it */

    struct feed *feed; /* that brings more of the run, or NULL */
    struct feed_status loading;
    double loaded_share; /* of the run's time; 0 if that is unknown, or all is there */

    const char *tried_key; /* of the collective whose algorithms are to be tried; NULL for all */
    const struct study *study; /* of which this is the largest run; or NULL */
    uint64_t rank_count;
    struct span focus;
    bool has_sources;
    struct swatch *swatches; /* by value */
};

/* These two take their own hold on the run. */
struct document *document_new(struct run *run, const struct theme *theme);
void document_set_run(struct document *document, struct run *run, const struct theme *theme);
void document_free(struct document *document);

static inline const char *document_path(const struct document *document)
{
    return document->run->source.paths.at[0];
}

/* More of the run is on its way. A followed file whose run has ended does not count. */
static inline bool document_is_growing(const struct document *document)
{
    return document->feed && document->trace->partial;
}

/* Whether its analysis takes less time than a frame. */
bool document_is_small(const struct document *document);

/* False if the user stopped the work. */
static inline bool document_need(struct document *document, enum run_stage stage)
{
    return run_need(document->run, stage, document->progress);
}

/* Call before each frame. It analyses a small trace at once. A larger one goes to a thread, which
 * writes to the eventfd `wake` when it is done; with -1 there is no later frame to wait for. */
void document_advance(struct document *document, int wake);
