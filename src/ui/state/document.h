/* A trace that is open, with the caches that hold under any filter. Panes may share one. */
#pragma once

#include "analysis/budget.h"
#include "ui/screen/palette.h"
#include "ui/state/analyser.h"
#include "ui/state/feed.h"
#include "ui/state/loader.h"

struct document {
    const struct trace *trace;
    unsigned generation; /* counts the traces that it has held, from 1 */
    const char *path;
    struct buffer name; /* of the file, fit to show */
    struct loader loader;
    struct progress progress; /* watches long work on the trace */

    struct feed *feed; /* that brings more of the trace, or NULL */
    struct feed_status loading;
    double loaded_share; /* of the run's time; 0 if that is unknown, or all is there */

    struct analysis_budget budget;
    const struct trace
        *whole;        /* unless NULL, `trace` is a window of this, and the document's own */
    bool needs_window; /* an analysis was asked for that does not fit */

    uint64_t rank_count;
    struct swatch *swatches;      /* by value */
    struct run_analysis analysis; /* of the whole run; its parts are NULL until they are found */
    struct analyser *analyser;    /* at work on that, or NULL */
};

/* The trace and the path must outlive the document. */
struct document *document_new(const struct trace *trace, const char *path, struct loader loader,
                              const struct theme *theme);
void document_free(struct document *document);

/* Drops all that was known of the old trace. */
void document_set_trace(struct document *document, const struct trace *trace,
                        const struct theme *theme);

/* More of the run is on its way. A followed file whose run has ended does not count. */
static inline bool document_is_growing(const struct document *document)
{
    return document->feed && document->trace->partial && !document->whole;
}

/* Whether its analysis takes less time than a frame. */
bool document_is_small(const struct document *document);

/* These two are false if the user stopped the work, or it does not fit in memory. */
bool document_need_waits(struct document *document);
bool document_need_diagnosis(struct document *document);

/* Says why that was, as a clause. Returns false. */
bool document_refusal(const struct document *document, struct error *err);

/* Call before a filter is applied. Some terms read the MPI facts, which the analyser may be
 * writing. */
bool document_prepare_for_filter(struct document *document, const char *filter, struct error *err);

/* Call before each frame. It analyses a small trace at once. A larger one goes to a thread, which
 * writes to the eventfd `wake` when it is done; with -1 there is no later frame to wait for. */
void document_advance(struct document *document, int wake);
