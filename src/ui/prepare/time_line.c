#include "ui/prepare/time_line.h"

#include "ui/prepare/details.h"

#include <sys/eventfd.h>

/* Hops that come closer than this would cover more of the lanes than they leave. */
enum { COLUMNS_PER_HOP = 2 };

static void prepare_focus(struct time_line_frame *frame, struct pane *pane)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    frame->focus = focus_find(pane);
    if (waits)
        frame->wait = waits_in_call(waits, frame->focus.state, pane->position.cursor.at);
    if (row_is_group(frame->focus.row))
        frame->cursor_mix =
            mix_sorted_copy(row_mix(&pane->filtered, frame->focus.row, focus_cell(pane)));
}

static void prepare_lanes(struct time_line_frame *frame, struct pane *pane)
{
    size_t count = (size_t)MAX(pane_end_row(pane) - pane->position.top, 0);
    if (count == 0)
        return;
    lane_cache_fill(&pane->lanes, &pane->filtered, pane->document->run->analysis.waits,
                    pane->rows.list.at + pane->position.top, count, pane->position.viewport,
                    pane->document->wake >= 0);
    pane->has_drafts = lane_cache_has_drafts(&pane->lanes);
    if (pane->has_drafts)
        eventfd_write(pane->document->wake, 1);
    for (size_t line = 0; line < count; line++)
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        ARRAY_PUSH(frame->lanes, pane->lanes.at[line].cells);
}

static void prepare_path(struct path_overlay *overlay, const struct critical_path *path,
                         struct viewport viewport)
{
    struct index_range legs = critical_path_legs(path, viewport_span(viewport));
    overlay->path = path;
    overlay->is_dense = legs.last - legs.first > (size_t)viewport.width / COLUMNS_PER_HOP;
    overlay->window = span_clip(viewport_span(viewport), path->span);
    for (uint32_t id = 0; id < path->containers; id++) {
        time_ns time = interval_set_time(&path->on_path[id], overlay->window);
        if (time > 0)
            ARRAY_PUSH(overlay->lanes, (struct rank_time){id, time});
    }
    rank_times_sort(&overlay->lanes);
}

static void prepare_legend(struct time_line_frame *frame, struct pane *pane)
{
    struct legend *legend = &frame->legend;
    struct viewport viewport = pane->position.viewport;
    overall_mix_need(&pane->overall, &pane->filtered, &pane->rows, viewport_span(viewport),
                     pane->has_drafts);
    legend->overall = &pane->overall;
    bool *ticked = NEW(bool, trace_value_count(pane->trace));
    ARRAY_EACH (lane, frame->lanes) {
        for (int column = 0; *lane && column < viewport.width; column++) {
            struct lane_cell cell = (*lane)[column];
            legend->has_waits |= cell.waits;
            if (cell.tick != NO_ID)
                ticked[cell.tick] = true;
        }
    }
    ARRAY_EACH (share, pane->overall.mix.shares)
        ticked[share->value] = false;
    for (uint32_t value = 0; value < trace_value_count(pane->trace); value++)
        if (ticked[value])
            ARRAY_PUSH(legend->ticks, value);
    memory_free(ticked);
}

static void prepare_states(struct time_line_frame *frame, struct pane *pane)
{
    prepare_lanes(frame, pane);
    if (pane->shows_path)
        prepare_path(&frame->critical, &pane->analyses.path, pane->position.viewport);
    else
        prepare_legend(frame, pane);
    frame->arrows = arrows_choose(pane, &frame->focus);
}

static void measure_at_cursor(struct time_line_frame *frame, struct cursor cursor)
{
    const struct heat_view *view = frame->heat;
    const struct heat_lane *lane =
        &view->heat->lanes.at[heat_view_place_of(view, cursor.container)];
    struct span span = heat_view_span_at(view, cursor.at);
    frame->heat_at_cursor = heat_share(view->heat, lane, span);
    frame->function_at_cursor =
        view->heat->measure == SHOW_FUNCTION ? heat_function(view->heat, lane, span) : NO_ID;
}

static void share_scale(struct pane *pane)
{
    struct pane *other = pair_other(pane);
    bool is_alike = other && !other->is_hidden && heat_view_need(other) &&
                    other->heat.heat->measure == pane->heat.heat->measure;
    heat_pictures_share_scale(&pane->heat.picture,
                              is_alike ? &other->heat.picture : &pane->heat.picture);
}

/* A heat map has its scale on the line between the two. */
static void prepare_chart(struct time_line_frame *frame, struct pane *pane)
{
    struct box lanes = pane->layout.lanes;
    int taken = 1 + (frame->heat ? heat_view_lines(frame->heat)
                                 : (int)pane->rows.list.count * pane->layout.pitch);
    frame->chart = (struct box){lanes.x, lanes.y + taken, lanes.width, lanes.height - taken};
    if (pane_has_chart(pane) && frame->chart.height >= SHORTEST_CHART)
        frame->activity = heat_view_need_activity(pane, frame->heat != NULL);
}

void time_line_prepare(struct time_line_frame *frame, struct pane *pane)
{
    const struct filtered_trace *filtered = &pane->filtered;
    time_line_frame_free(frame);
    pane->shows_path = pane->shows_path && analysis_cache_need_path(pane);
    frame->filter_keeps_nothing = filtered->filter[0] != '\0' &&
                                  counts_is_empty(&filtered->counts) &&
                                  filtered->links->link_count == 0;
    frame->is_empty = frame->filter_keeps_nothing || pane->rows.list.count == 0;
    frame->comparison = pane->pair ? pair_whole_comparison(pane->pair) : NULL;
    if (frame->is_empty)
        return;
    frame->heat = heat_view_need(pane);
    if (frame->heat)
        share_scale(pane);
    prepare_focus(frame, pane);
    if (frame->heat)
        measure_at_cursor(frame, pane->position.cursor);
    else
        prepare_states(frame, pane);
    prepare_chart(frame, pane);
    const struct diagnosis *diagnosis = pane->document->run->analysis.diagnosis;
    frame->finding = diagnosis && diagnosis->findings.count > 0 ? diagnosis->findings.at : NULL;
    if (layout_shows_details(&pane->layout)) {
        frame->details = details_make(pane, frame);
        pane->details_page = CLAMP(pane->details_page, 0, frame->details.pages - 1);
    }
}

void time_line_frame_free(struct time_line_frame *frame)
{
    focus_free(&frame->focus);
    mix_free(&frame->cursor_mix);
    ARRAY_FREE(frame->lanes);
    ARRAY_FREE(frame->critical.lanes);
    arrows_free(&frame->arrows);
    ARRAY_FREE(frame->legend.ticks);
    key_value_list_free(&frame->details);
    *frame = (struct time_line_frame){0};
}
