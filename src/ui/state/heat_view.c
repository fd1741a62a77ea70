#include "ui/state/heat_view.h"

#include "ui/state/pair.h"

/* With few lanes, each is at most this many lines thick, or all together take a third of the lines.
 */
enum { THICKEST_ROW = 3, PARTS_OF_FEW_LANES = 3 };

/* Beside many lanes, the chart gets a quarter of the lines if there are so many. */
enum { HEIGHT_FOR_CHART = 28, PARTS_FOR_CHART = 4 };

/* Many lanes are a heat map, however few their calls, until the window is this part of the run. */
enum { PARTS_OF_RUN = 3 };

/* Half a screen is too little to scroll through, so a pair counts its lanes as many once they do
 * not fit. */
static bool is_crowded(const struct pane *pane)
{
    const struct filtered_trace *filtered = &pane->filtered;
    struct viewport viewport = pane->position.viewport;
    if (pane->document->loaded_share > 0) /* only what has been read can tell */
        viewport.width = CLAMP(viewport_column(viewport, pane->trace->span.to), 1, viewport.width);
    struct span window = viewport_span(viewport);
    bool has_many_lanes =
        pane->rows.lane_count > (pane->pair ? (size_t)pane->layout.capacity : MANY_LANES);
    return (has_many_lanes &&
            span_length(window) >
                span_length(selection_clip(filtered->selection, pane->document->focus)) /
                    PARTS_OF_RUN) ||
           heat_suits(filtered->selection, filtered->times, window, viewport.width);
}

enum show heat_view_measure(const struct pane *pane)
{
    const struct pane *tied = pair_tied(pane);
    if (pane->show != SHOW_AUTO && show_is_possible(pane->trace, pane->show, pane->counter))
        return pane->show;
    if (!pane->filtered.has_ranks || pane->shows_path || pane->arrangement.fit_all)
        return SHOW_STATES;
    return is_crowded(pane) || (tied && is_crowded(tied)) ? SHOW_MPI : SHOW_STATES;
}

/* False while there is no map to show. */
static bool need_heat(struct pane *pane, enum show measure)
{
    struct heat_view *view = &pane->heat;
    struct heat_request request = {measure, pane->counter, pane->document->run->analysis.waits};
    if (heat_is_as_asked(view->heat, request))
        return true;
    struct heat *heat =
        backlog_take_heat(&pane->backlog, view->drawn == DREW_NOTHING ? -1 : pane->document->wake,
                          pane->filtered.selection, request);
    if (!heat)
        return view->drawn == DREW_MAP;
    heat_view_clear(view);
    view->heat = heat;
    if (pane->arrangement.scores)
        heat_sort(view->heat, pane->arrangement.scores);
    return true;
}

/* Two equal runs look alike only if their rows merge the same lanes, so both get the same lines. */
static int lines_for_lanes(const struct pane *pane)
{
    const struct pane *other = pair_other(pane);
    return MIN(pane->layout.lanes.height,
               (other && !other->is_hidden ? other : pane)->layout.lanes.height);
}

/* The lines that the map may take, so that it leaves some to the chart of all ranks. */
static int lines_for_map(const struct pane *pane)
{
    int height = lines_for_lanes(pane);
    int needed = (int)ceil_divide((int64_t)pane->heat.heat->lanes.count, pane->heat.per_line);
    int chart = MAX(SHORTEST_CHART + 1, height / PARTS_FOR_CHART);
    return pane_has_chart(pane) && (height - needed >= chart || height >= HEIGHT_FOR_CHART)
               ? height - chart
               : height;
}

const struct heat_view *heat_view_need(struct pane *pane)
{
    struct heat_view *view = &pane->heat;
    struct viewport viewport = pane->position.viewport;
    if (show_needs_waits(pane->show) && !analysis_cache_need_waits(pane))
        pane->show = SHOW_AUTO;
    enum show measure = heat_view_measure(pane);
    bool has_map =
        measure != SHOW_STATES && need_heat(pane, measure) && view->heat->lanes.count > 0;
    view->drawn = has_map ? DREW_MAP : DREW_STATES;
    if (!has_map)
        return NULL;
    view->per_line = theme_has_half_blocks(pane->theme) ? 2 : 1;
    int height = lines_for_map(pane);
    int room = height * view->per_line;
    if (view->picture.cells && room == view->room && viewport_equals(viewport, view->viewport))
        return view;
    heat_picture_free(&view->picture);
    struct span window = viewport_span(viewport);
    view->picture = heat_picture_make(view->heat, window,
                                      pane_shows_focus(pane) ? pane->document->focus : window,
                                      viewport.width, room);
    view->viewport = viewport;
    view->room = room;
    /* Rows of whole lines keep their labels beside them. */
    int lines = MIN(height / view->picture.height,
                    MAX(THICKEST_ROW, height / PARTS_OF_FEW_LANES / view->picture.height));
    view->pixels = lines > 0 ? lines * view->picture.height * view->per_line : room;
    if (lines < THICKEST_ROW && height == lines_for_lanes(pane) && 4 * view->pixels < 3 * room + 4)
        view->pixels = room;
    return view;
}

void heat_view_sort(struct heat_view *view, const double *scores)
{
    heat_picture_free(&view->picture);
    if (view->heat)
        heat_sort(view->heat, scores);
}

void heat_view_clear(struct heat_view *view)
{
    heat_picture_free(&view->picture);
    heat_free(view->heat);
    activity_free(&view->activity);
    *view = (struct heat_view){0};
}

const struct activity *heat_view_need_activity(struct pane *pane, bool is_under_map)
{
    struct heat_view *view = &pane->heat;
    struct viewport viewport = pane->position.viewport;
    if (view->activity.shares && viewport_equals(viewport, view->charted))
        return &view->activity;
    struct span *columns = NEW(struct span, (size_t)viewport.width);
    for (int x = 0; x < viewport.width; x++)
        columns[x] = is_under_map ? view->picture.columns[x].span : viewport_cell(viewport, x);
    activity_free(&view->activity);
    view->activity = activity_make(pane->filtered.selection, pane->filtered.times, columns,
                                   (size_t)viewport.width);
    view->charted = viewport;
    memory_free(columns);
    return &view->activity;
}

size_t heat_view_place_of(const struct heat_view *view, uint32_t container)
{
    const struct trace *trace = view->heat->selection->trace;
    size_t of_rank = 0;
    for (size_t place = view->heat->lanes.count; place-- > 0;) {
        uint32_t own = view->heat->lanes.at[place].container;
        if (own == container)
            return place;
        of_rank = trace_container(trace, own)->rank == trace_container(trace, container)->rank
                      ? place
                      : of_rank;
    }
    return of_rank;
}
