#include "ui/state/document.h"

#include "base/text.h"
#include "model/query/counts.h"
#include "model/query/focus.h"
#include "model/query/site.h"

/* Up to this many states and links, the analysis takes less time than a frame. A frame that is
 * printed is worth a longer wait, since it gets no second chance. */
enum { FEW_RECORDS = 50000, FEW_RECORDS_FOR_PRINT = 1000000 };

void document_set_run(struct document *document, struct run *run, const struct theme *theme)
{
    struct run *old = document->run;
    memory_free(document->swatches);
    document->run = run_hold(run);
    document->trace = run->trace;
    document->generation++;
    document->rank_count = count_ranks(run->trace, NULL);
    document->focus = run->trace->partial ? run->trace->span : trace_focus(run->trace);
    document->has_sources = trace_has_sources(run->trace);
    document->swatches = palette_make(run->trace, theme);
    run_release(old);
}

struct document *document_new(struct run *run, const struct theme *theme)
{
    struct document *document = NEW(struct document, 1);
    document->wake = -1;
    document_set_run(document, run, theme);
    const char *path = document_path(document);
    const char *name = basename(path_display_name(path));
    text_add_clean(&document->name, slice_of(*name && strcmp(name, ".") != 0 ? name : path));
    return document;
}

void document_free(struct document *document)
{
    run_release(document->run);
    memory_free(document->swatches);
    buffer_free(&document->name);
    memory_free(document);
}

bool document_is_small(const struct document *document)
{
    return trace_record_count(document->trace) <= FEW_RECORDS;
}

void document_advance(struct document *document, int wake)
{
    document->wake = wake;
    if (run_collect(document->run) || document_is_growing(document))
        return;
    if (trace_record_count(document->trace) <= (wake < 0 ? FEW_RECORDS_FOR_PRINT : FEW_RECORDS) ||
        (wake < 0 && document->run->analysis.waits))
        document_need(document, RUN_DIAGNOSIS);
    else if (wake >= 0)
        run_analyse_in_background(document->run, wake);
}
