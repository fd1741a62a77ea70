#include "ui/paint/painters.h"

/* Says why there is nothing to see. */
static void paint_emptiness(struct surface *surface, const struct time_line_frame *frame)
{
    const struct filtered_trace *filtered = surface->filtered;
    const char *cause = frame->filter_keeps_nothing ? "The filter keeps nothing."
                        : filtered->counts.variables > 0
                            ? "There are only variables here; v shows them."
                            : "There is nothing here to draw on a time line.";
    int y = surface->layout->lanes.y + (surface->layout->lanes.height - 1) / 2;
    surface_write_centred(surface, y, cause, surface->theme->title);
    if (filtered->filter[0] != '\0' && !surface->has_prompt)
        surface_write_centred(surface, y + 1, "f edits the filter, Esc clears it",
                              surface->theme->quiet);
}

/* Each layer goes over the one before. */
static void paint_lanes(struct surface *surface, const struct time_line_frame *frame)
{
    bar_list bars = {0};
    for (int row = surface->first_row; row < surface->end_row; row++) {
        if (surface_row(surface, row)->kind == ROW_VARIABLE)
            paint_variable(surface, row);
        else
            paint_lane(surface, frame, row, &bars);
        paint_events(surface, row);
    }
    if (frame->critical.path)
        paint_path_hops(surface, &frame->critical);
    paint_arrows(surface, &frame->arrows);

    paint_overlay(surface, frame, &bars);
    ARRAY_FREE(bars);
}

static void paint_states(struct surface *surface, const struct time_line_frame *frame)
{
    paint_margins(surface, frame);
    paint_lanes(surface, frame);
    if (frame->critical.path)
        paint_path_legend(surface, &frame->critical);
    else
        paint_legend(surface, frame);
}

void paint_time_line(struct surface *surface, const struct time_line_frame *frame)
{
    bool is_growing = document_is_growing(surface->document);
    if (is_growing && surface->trace->state_count == 0 && span_length(surface->trace->span) == 0) {
        paint_nothing_loaded(surface);
        return;
    }
    if (frame->is_empty) {
        paint_emptiness(surface, frame);
        return;
    }
    paint_axis(surface, frame->finding);
    if (frame->heat) {
        paint_heat(surface, frame);
        paint_heat_legend(surface, frame->heat,
                          frame->activity ? frame->chart.y - 1 : surface->layout->legend);
    } else {
        paint_states(surface, frame);
    }
    if (frame->activity)
        paint_activity(surface, frame->activity, frame->chart);
    if (frame->activity && frame->heat)
        paint_activity_legend(surface, frame->activity);
    if (is_growing && !surface->document->loading.follows)
        paint_unloaded(surface, frame->heat != NULL);
    if (surface->layout->finding >= 0 && surface->pane->pair)
        paint_comparison_line(surface, frame->comparison);
    else if (surface->layout->finding >= 0)
        paint_finding_line(surface, frame->finding);
    if (layout_shows_details(surface->layout))
        paint_details_box(surface, &frame->details);
    if (!surface->has_prompt && frame->heat)
        paint_heat_details(surface, frame);
    else if (!surface->has_prompt)
        paint_detail_line(surface, frame);
}
