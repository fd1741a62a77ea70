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
    document->budget = analysis_budget_of(trace);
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
    if (document->whole)
        trace_free((struct trace *)document->trace);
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
    if ((!document->analyser && analysis_fits(document->budget)) ||
        !filter_parse(&parsed, filter, &(struct filter_error){0}))
        return true;
    bool reads_facts = filter_reads_facts(&parsed);
    filter_free(&parsed);
    return !reads_facts || document_need_waits(document) || document_refusal(document, err);
}

bool document_is_small(const struct document *document)
{
    return trace_record_count(document->trace) <= FEW_RECORDS;
}

void document_advance(struct document *document, int wake)
{
    if (document->analyser && analyser_is_done(document->analyser))
        collect(document);
    if (document->analyser || document->analysis.diagnosis || document_is_growing(document) ||
        !analysis_fits(document->budget))
        return;
    if (trace_record_count(document->trace) <= (wake < 0 ? FEW_RECORDS_FOR_PRINT : FEW_RECORDS) ||
        document->analysis.waits)
        document_need_diagnosis(document);
    else if (wake >= 0)
        document->analyser = analyser_start(document->trace, wake);
}

bool document_refusal(const struct document *document, struct error *err)
{
    if (analysis_fits(document->budget))
        return error_set(err, "stopped");
    struct buffer text = {0};
    analysis_budget_describe(&text, document->budget);
    error_set(err, "%s; d analyses the time on screen", buffer_text(&text));
    buffer_free(&text);
    return false;
}

bool document_need_waits(struct document *document)
{
    document->needs_window = !analysis_fits(document->budget);
    if (document->needs_window)
        return false;
    if (document->analyser && !analyser_await(document->analyser, document->progress))
        return false;
    collect(document);
    if (!document->analysis.waits)
        document->analysis.waits = waits_find(document->trace, document->progress);
    return document->analysis.waits != NULL;
}
