#include "ui/state/document.h"

#include "base/text.h"
#include "model/query/counts.h"

/* Up to this many states and links, the analysis takes less time than a frame. A frame that is
 * printed is worth a longer wait, since it gets no second chance. */
enum { FEW_RECORDS = 50000, FEW_RECORDS_FOR_PRINT = 1000000 };

static void collect(struct document *document)
{
    if (document->analyser)
        document->analysis = analyser_finish(document->analyser);
    document->analyser = NULL;
}

static void drop_caches(struct document *document)
{
    collect(document);
    run_analysis_free(&document->analysis);
    free(document->swatches);
}

void document_set_trace(struct document *document, const struct trace *trace,
                        const struct theme *theme)
{
    drop_caches(document);
    document->trace = trace;
    document->generation++;
    document->rank_count = count_ranks(trace, NULL);
    document->swatches = palette_make(trace, theme);
}

struct document *document_new(const struct trace *trace, const char *path, struct loader loader,
                              const struct theme *theme)
{
    struct document *document = NEW(struct document, 1);
    *document = (struct document){.path = path, .loader = loader};
    const char *name = basename(path_display_name(path));
    text_add_clean(&document->name, slice_of(*name && strcmp(name, ".") != 0 ? name : path));
    document_set_trace(document, trace, theme);
    return document;
}

void document_free(struct document *document)
{
    drop_caches(document);
    if (document->loader.close)
        document->loader.close(document->loader.context);
    buffer_free(&document->name);
    free(document);
}

bool document_need_diagnosis(struct document *document)
{
    return document_need_waits(document) &&
           run_analysis_complete(&document->analysis, document->trace, document->progress);
}

bool document_prepare_for_filter(struct document *document, const char *filter, struct error *err)
{
    struct filter parsed;
    if (!document->analyser || !filter_parse(&parsed, filter, &(struct filter_error){0}))
        return true;
    bool reads_facts = filter_has(&parsed, TERM_ITERATION) ||
                       filter_has(&parsed, TERM_COMMUNICATOR) || filter_has(&parsed, TERM_SITE);
    filter_free(&parsed);
    return !reads_facts || document_need_waits(document) || error_set(err, "stopped");
}

void document_advance(struct document *document, int wake)
{
    size_t records = document->trace->state_count + trace_link_count(document->trace);
    if (document->analyser && analyser_is_done(document->analyser))
        collect(document);
    if (document->analyser || document->analysis.diagnosis)
        return;
    if (records <= (wake < 0 ? FEW_RECORDS_FOR_PRINT : FEW_RECORDS) || document->analysis.waits)
        document_need_diagnosis(document);
    else if (wake >= 0)
        document->analyser = analyser_start(document->trace, wake);
}

bool document_need_waits(struct document *document)
{
    if (document->analyser && !analyser_await(document->analyser, document->progress))
        return false;
    collect(document);
    if (!document->analysis.waits)
        document->analysis.waits = waits_find(document->trace, document->progress);
    return document->analysis.waits != NULL;
}
