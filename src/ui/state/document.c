#include "ui/state/document.h"

#include "base/text.h"
#include "model/query/counts.h"

/* Up to this many states and links, finding the waits takes less time than a frame. In a larger
 * trace they are found on first use. */
enum { FEW_RECORDS = 50000 };

static void drop_caches(struct document *document)
{
    waits_free(document->waits);
    if (document->link_order)
        link_order_free(document->link_order);
    free(document->swatches);
}

void document_set_trace(struct document *document, struct link_order *order,
                        const struct theme *theme)
{
    const struct trace *trace = order->trace;
    drop_caches(document);
    document->trace = trace;
    document->generation++;
    document->rank_count = count_ranks(trace, NULL);
    document->swatches = palette_make(trace, theme);
    document->link_order = order;
    document->waits = NULL;

    if (trace->state_count + trace_link_count(trace) <= FEW_RECORDS)
        document_need_waits(document);
}

struct document *document_new(const struct trace *trace, const char *path, struct loader loader,
                              const struct theme *theme)
{
    struct document *document = NEW(struct document, 1);
    *document = (struct document){.path = path, .loader = loader};
    const char *name = basename(path_display_name(path));
    text_add_clean(&document->name, slice_of(*name && strcmp(name, ".") != 0 ? name : path));
    document_set_trace(document, link_order_new(trace), theme);
    return document;
}

void document_free(struct document *document)
{
    drop_caches(document);
    buffer_free(&document->name);
    free(document);
}

bool document_need_waits(struct document *document)
{
    if (!document->waits)
        document->waits = waits_find(document->trace, document->progress);
    return document->waits != NULL;
}
