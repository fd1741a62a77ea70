#include "ui/state/analysis_cache.h"

#include "ui/state/pane.h"

bool analysis_cache_need_waits(struct pane *pane)
{
    bool found = document_need_waits(pane->document);
    if (!found)
        pane_note(pane, "Stopped.");
    return found;
}

bool analysis_cache_need_diagnosis(struct pane *pane)
{
    struct analysis_cache *cache = &pane->analyses;
    const struct document *document = pane->document;
    if (!analysis_cache_need_waits(pane))
        return false;
    if (!cache->diagnosis || cache->instant_elapsed != document->instant_elapsed) {
        diagnosis_free(cache->diagnosis);
        cache->instant_elapsed = document->instant_elapsed;
        cache->diagnosis =
            diagnosis_new(document->waits, pane->filtered.selection, cache->instant_elapsed);
    }
    return true;
}

bool analysis_cache_need_window(struct pane *pane)
{
    struct analysis_cache *cache = &pane->analyses;
    struct span limits;
    struct filter_error err;
    pane_time_limits(pane, &limits);
    if (!cache->window || limits.from != cache->limits.from || limits.to != cache->limits.to) {
        selection_free(cache->window);
        cache->window = selection_new_within(pane->trace, pane->filtered.filter, limits, &err);
        cache->limits = limits;
        cache->window_generation++;
        if (!cache->window)
            pane_warn(pane, "%s", err.error.message);
    }
    return cache->window && analysis_cache_need_waits(pane);
}

void analysis_cache_clear(struct analysis_cache *cache)
{
    diagnosis_free(cache->diagnosis);
    selection_free(cache->window);
    cache->diagnosis = NULL;
    cache->window = NULL;
}
