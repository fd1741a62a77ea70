#include "ui/state/analysis_cache.h"

#include "ui/state/pane.h"

bool analysis_cache_unless_stopped(struct pane *pane, bool is_done)
{
    if (!is_done)
        pane_note(pane, "Analysis stopped.");
    return is_done;
}

bool analysis_cache_need_waits(struct pane *pane)
{
    return analysis_cache_unless_stopped(pane, document_need(pane->document, RUN_WAITS));
}

bool analysis_cache_need_path(struct pane *pane)
{
    if (!analysis_cache_need_waits(pane))
        return false;
    if (pane->analyses.path.containers == 0)
        pane->analyses.path =
            critical_path_find(pane->document->run->analysis.waits,
                               selection_clip(pane->filtered.selection, pane->trace->span));
    return true;
}

static void drop_diagnosis(struct analysis_cache *cache)
{
    diagnosis_free(cache->own_diagnosis);
    cache->own_diagnosis = NULL;
    selection_free(cache->diagnosed);
    cache->diagnosis = NULL;
    cache->diagnosed = NULL;
}

bool analysis_cache_need_diagnosis(struct pane *pane)
{
    struct analysis_cache *cache = &pane->analyses;
    struct document *document = pane->document;
    if (!analysis_cache_need_waits(pane))
        return false;
    struct span range;
    if (!pane_range(pane, &range) || span_length(range) == 0)
        range = (struct span){TIME_MIN, TIME_MAX};
    if (cache->diagnosis && range.from == cache->diagnosed_range.from &&
        range.to == cache->diagnosed_range.to)
        return true;
    drop_diagnosis(cache);
    cache->diagnosed_range = range;
    cache->diagnosis_generation++;
    if (range.from > TIME_MIN)
        cache->diagnosed =
            selection_within(pane->filtered.selection, range, &(struct filter_error){0});
    if (cache->diagnosed || pane->filtered.filter[0] != '\0')
        cache->diagnosis = cache->own_diagnosis = diagnosis_new(
            document->run->analysis.waits,
            cache->diagnosed ? cache->diagnosed : pane->filtered.selection, document->progress);
    else if (document_need(document, RUN_DIAGNOSIS))
        cache->diagnosis = document->run->analysis.diagnosis;
    return analysis_cache_unless_stopped(pane, cache->diagnosis != NULL);
}

bool analysis_cache_need_window(struct pane *pane)
{
    struct analysis_cache *cache = &pane->analyses;
    struct span limits;
    struct filter_error err;
    pane_time_limits(pane, &limits);
    if (!cache->window || limits.from != cache->limits.from || limits.to != cache->limits.to) {
        selection_free(cache->window);
        cache->window = selection_within(pane->filtered.selection, limits, &err);
        cache->limits = limits;
        cache->window_generation++;
        if (!cache->window)
            pane_warn(pane, "%s", err.error.message);
    }
    return cache->window && analysis_cache_need_waits(pane);
}

void analysis_cache_clear(struct analysis_cache *cache)
{
    critical_path_free(&cache->path);
    drop_diagnosis(cache);
    selection_free(cache->window);
    cache->window = NULL;
}
