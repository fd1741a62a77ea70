#include "ui/state/insight.h"

#include "analysis/profile_columns.h"
#include "ui/state/view.h"

bool insight_need_waits(struct view *view)
{
    if (view->insight.waits)
        return true;
    view->scene->waits = view->insight.waits = waits_find(view->trace, view->progress);
    lane_cache_clear(&view->lanes);
    if (!view->insight.waits)
        view_note(view, false, "Stopped.");
    return view->insight.waits != NULL;
}

static void run_on_instant_network(struct view *view)
{
    struct insight *insight = &view->insight;
    struct error err;
    insight->tried_instant = true;
    insight->instant_elapsed =
        view->loader.instant_time(view->loader.context, view->progress, &err);
    if (insight->instant_elapsed < 0)
        view_note(view, true, "No run on an instant network: %s", err.message);
    insight_drop_diagnosis(insight);
}

bool insight_need_diagnosis(struct view *view, bool with_instant_run)
{
    struct insight *insight = &view->insight;
    if (!insight_need_waits(view))
        return false;
    if (with_instant_run && !insight->tried_instant && view->trace->is_replay &&
        view->loader.instant_time)
        run_on_instant_network(view);
    if (!insight->diagnosis)
        insight->diagnosis = diagnosis_new(insight->waits, view->scene->selection,
                                           insight->tried_instant ? insight->instant_elapsed : -1);
    return true;
}

void insight_drop_profile(struct insight *insight)
{
    ARRAY_FREE(insight->profile);
    insight->has_profile = false;
    insight->histogram.buckets = 0;
}

static void drop_window(struct insight *insight)
{
    insight_drop_profile(insight);
    matrix_free(&insight->matrix);
    free(insight->heat_map.cells);
    insight->heat_map.cells = NULL;
    selection_free(insight->window);
    free(insight->window_filter);
    insight->window = NULL;
    insight->window_filter = NULL;
}

static bool need_window(struct view *view)
{
    struct insight *insight = &view->insight;
    struct buffer filter = {0};
    struct filter_error err;
    view_add_window_filter(view, &filter);
    if (!insight->window || strcmp(insight->window_filter, buffer_text(&filter)) != 0) {
        drop_window(insight);
        insight->window_filter = memory_string(buffer_text(&filter));
        insight->window = selection_new(view->trace, insight->window_filter, &err);
        if (!insight->window)
            view_note(view, true, "%s", err.error.message);
    }
    buffer_free(&filter);
    return insight->window && insight_need_waits(view);
}

static int compare_figures(const void *left, const void *right, void *column)
{
    const struct profile_row *a = left;
    const struct profile_row *b = right;
    double (*figure)(const struct profile_row *) = ((const struct profile_column *)column)->figure;
    return figure(a) != figure(b) ? COMPARE(figure(b), figure(a)) : COMPARE(a->id, b->id);
}

bool insight_need_profile(struct view *view)
{
    struct insight *insight = &view->insight;
    const struct panels *panels = &view->panels;
    if (!need_window(view))
        return false;
    if (insight->has_profile)
        return true;
    insight->profile = profile_make(insight->waits, insight->window, panels->axis);
    insight->has_profile = true;
    if (panels->sorted_by && insight->profile.count > 1)
        qsort_r(insight->profile.at, insight->profile.count, sizeof *insight->profile.at,
                compare_figures, (void *)panels->sorted_by);
    return true;
}

bool insight_need_heat_map(struct view *view, int room)
{
    struct insight *insight = &view->insight;
    if (!need_window(view))
        return false;
    if (!insight->matrix.place_of)
        insight->matrix = matrix_make(insight->waits, insight->window);
    if (!insight->heat_map.cells || insight->heat_map_room != room) {
        free(insight->heat_map.cells);
        insight->heat_map = matrix_bin(&insight->matrix, room);
        insight->heat_map_room = room;
    }
    return true;
}

const struct histogram *insight_histogram(struct view *view, const struct profile_row *row,
                                          int buckets)
{
    struct insight *insight = &view->insight;
    if (insight->histogram.buckets != buckets || insight->histogram_of != row->id)
        insight->histogram = histogram_make(insight->window, view->panels.axis, row, buckets);
    insight->histogram_of = row->id;
    return &insight->histogram;
}

void insight_drop_diagnosis(struct insight *insight)
{
    diagnosis_free(insight->diagnosis);
    insight->diagnosis = NULL;
}

void insight_free(struct insight *insight)
{
    drop_window(insight);
    insight_drop_diagnosis(insight);
    waits_free(insight->waits);
    *insight = (struct insight){0};
}
