#include "ui/state/analysis_cache.h"

#include "analysis/profile_columns.h"
#include "ui/state/view.h"

bool analysis_cache_need_waits(struct view *view)
{
    if (view->analyses.waits)
        return true;
    view->filtered->waits = view->analyses.waits = waits_find(view->trace, view->progress);
    lane_cache_clear(&view->lanes);
    if (!view->analyses.waits)
        view_note(view, false, "Stopped.");
    return view->analyses.waits != NULL;
}

static void run_on_instant_network(struct view *view)
{
    struct analysis_cache *analyses = &view->analyses;
    struct error err;
    analyses->tried_instant = true;
    analyses->instant_elapsed =
        view->loader.instant_time(view->loader.context, view->progress, &err);
    if (analyses->instant_elapsed < 0)
        view_note(view, true, "No run on an instant network: %s", err.message);
    analysis_cache_drop_diagnosis(analyses);
}

bool analysis_cache_need_diagnosis(struct view *view, bool with_instant_run)
{
    struct analysis_cache *analyses = &view->analyses;
    if (!analysis_cache_need_waits(view))
        return false;
    if (with_instant_run && !analyses->tried_instant && view->trace->is_replay &&
        view->loader.instant_time)
        run_on_instant_network(view);
    if (!analyses->diagnosis)
        analyses->diagnosis =
            diagnosis_new(analyses->waits, view->filtered->selection,
                          analyses->tried_instant ? analyses->instant_elapsed : -1);
    return true;
}

void analysis_cache_drop_profile(struct analysis_cache *analyses)
{
    ARRAY_FREE(analyses->profile);
    analyses->has_profile = false;
    analyses->histogram.buckets = 0;
}

static void drop_window(struct analysis_cache *analyses)
{
    analysis_cache_drop_profile(analyses);
    matrix_free(&analyses->matrix);
    free(analyses->heat_map.cells);
    analyses->heat_map.cells = NULL;
    selection_free(analyses->window);

    analyses->window = NULL;
}

static bool need_window(struct view *view)
{
    struct analysis_cache *analyses = &view->analyses;
    struct span limits;
    struct filter_error err;
    view_time_limits(view, &limits);
    if (!analyses->window || limits.from != analyses->limits.from ||
        limits.to != analyses->limits.to) {
        drop_window(analyses);
        analyses->limits = limits;
        analyses->window = selection_new_within(view->trace, view->filtered->filter, limits, &err);
        if (!analyses->window)
            view_note(view, true, "%s", err.error.message);
    }
    return analyses->window && analysis_cache_need_waits(view);
}

static int compare_figures(const void *left, const void *right, void *column)
{
    const struct profile_row *a = left;
    const struct profile_row *b = right;
    double (*figure)(const struct profile_row *) = ((const struct profile_column *)column)->figure;
    return figure(a) != figure(b) ? COMPARE(figure(b), figure(a)) : COMPARE(a->id, b->id);
}

bool analysis_cache_need_profile(struct view *view)
{
    struct analysis_cache *analyses = &view->analyses;
    const struct panels *panels = &view->panels;
    if (!need_window(view))
        return false;
    if (analyses->has_profile)
        return true;
    analyses->profile = profile_make(analyses->waits, analyses->window, panels->axis);
    analyses->has_profile = true;
    if (panels->sorted_by && analyses->profile.count > 1)
        qsort_r(analyses->profile.at, analyses->profile.count, sizeof *analyses->profile.at,
                compare_figures, (void *)panels->sorted_by);
    return true;
}

bool analysis_cache_need_heat_map(struct view *view, int room)
{
    struct analysis_cache *analyses = &view->analyses;
    if (!need_window(view))
        return false;
    if (!analyses->matrix.place_of)
        analyses->matrix = matrix_make(analyses->waits, analyses->window);
    if (!analyses->heat_map.cells || analyses->heat_map_room != room) {
        free(analyses->heat_map.cells);
        analyses->heat_map = matrix_bin(&analyses->matrix, room);
        analyses->heat_map_room = room;
    }
    return true;
}

const struct histogram *analysis_cache_histogram(struct view *view, const struct profile_row *row,
                                                 int buckets)
{
    struct analysis_cache *analyses = &view->analyses;
    if (analyses->histogram.buckets != buckets || analyses->histogram_of != row->id)
        analyses->histogram = histogram_make(analyses->window, view->panels.axis, row, buckets);
    analyses->histogram_of = row->id;
    return &analyses->histogram;
}

void analysis_cache_drop_diagnosis(struct analysis_cache *analyses)
{
    diagnosis_free(analyses->diagnosis);
    analyses->diagnosis = NULL;
}

void analysis_cache_free(struct analysis_cache *analyses)
{
    drop_window(analyses);
    analysis_cache_drop_diagnosis(analyses);
    waits_free(analyses->waits);
    *analyses = (struct analysis_cache){0};
}
