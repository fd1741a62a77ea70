/* A trace that is open, with the caches that hold under any filter. Panes may share one. */
#pragma once

#include "analysis/waits.h"
#include "model/query/link_order.h"
#include "ui/screen/palette.h"
#include "ui/state/loader.h"

struct document {
    const struct trace *trace;
    unsigned generation; /* counts the traces that it has held, from 1 */
    const char *path;
    struct buffer name; /* of the file, fit to show */
    struct loader loader;
    struct progress progress; /* watches long work on the trace */
    time_ns earlier_elapsed;  /* before the first rerun, or 0 */

    uint64_t rank_count;
    struct swatch *swatches; /* by value */
    struct link_order *link_order;
    struct waits *waits; /* NULL until they are found */
};

/* The trace and the path must outlive the document. */
struct document *document_new(const struct trace *trace, const char *path, struct loader loader,
                              const struct theme *theme);
void document_free(struct document *document);

/* Drops all that was known of the old trace, and takes over the new one's order. */
void document_set_trace(struct document *document, struct link_order *order,
                        const struct theme *theme);

/* False if the user stopped the search. */
bool document_need_waits(struct document *document);
