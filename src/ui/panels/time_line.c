/* The time line as a panel. It is too large for one file, so its keys are carried out in
 * ui/control, its frame is made in ui/prepare, and its parts are drawn in ui/paint. */
#include "ui/control/arrange.h"
#include "ui/control/causes.h"
#include "ui/control/iterations.h"
#include "ui/control/jump.h"
#include "ui/control/mouse.h"
#include "ui/control/navigate.h"
#include "ui/control/prompt.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"

/* A click this close to the right end of the header is taken to be on its badge. */
enum { BADGE_WIDTH = 20 };

extern const struct panel problems_panel;

static void prepare(struct pane *pane)
{
    time_line_prepare(panel_state(pane), pane);
}

static void paint(struct surface *surface, const void *frame)
{
    paint_time_line(surface, frame);
}

static void release(void *frame)
{
    time_line_frame_free(frame);
}

static void follow_mouse(struct pane *pane, struct input_event event)
{
    bool on_badge = event.y == pane->layout.header && event.x >= pane->layout.width - BADGE_WIDTH &&
                    trace_anomaly_count(pane->trace) > 0;
    if (event.key == MOUSE_PRESS && on_badge)
        panel_open(pane, &problems_panel);
    else
        mouse_handle(pane, event);
}

/* What the lane spends most of the span in. */
static struct site site_during(struct pane *pane, uint32_t container, struct span span)
{
    uint32_t position = trace_container(pane->trace, container)->position;
    struct mix mix =
        filtered_trace_mix(&pane->filtered, (struct lanes){position, position + 1}, span);
    struct level_set levels = filtered_trace_lane_levels(&pane->filtered, container);
    struct state_ref longest = NO_STATE;
    time_ns length = -1;
    ARRAY_SORT(mix.shares, share_compare);
    for (size_t i = 0; mix.shares.count > 0 && i < levels.count; i++) {
        const struct level *level = trace_level(pane->trace, levels.at[i]);
        for (struct index_range at = level_touching(level, span); at.first < at.last; at.first++) {
            if (trace_value(pane->trace, level_value(level, at.first))->display_id !=
                    mix.shares.at[0].value ||
                span_length(level_span(level, at.first)) <= length)
                continue;
            length = span_length(level_span(level, at.first));
            longest = (struct state_ref){level->id, (uint32_t)at.first};
        }
    }
    return state_exists(longest) ? site_to_show(pane->trace, longest) : (struct site){0};
}

/* Until the user moves the cursor, it is the finding under the lanes that counts. */
static struct site site_at_cursor(struct pane *pane)
{
    struct cursor cursor = pane->position.cursor;
    bool is_unmoved =
        cursor.at == pane->first_cursor.at && cursor.container == pane->first_cursor.container;
    const struct diagnosis *diagnosis =
        is_unmoved && !pane->pair && document_need(pane->document, RUN_DIAGNOSIS)
            ? pane->document->run->analysis.diagnosis
            : NULL;
    if (diagnosis && diagnosis->findings.count > 0 && site_is_known(diagnosis->findings.at[0].site))
        return diagnosis->findings.at[0].site;
    if (heat_view_need(pane))
        return site_during(pane, cursor.container, heat_view_span_at(&pane->heat, cursor.at));
    struct focus focus = focus_find(pane);
    struct site site =
        state_exists(focus.state) ? site_to_show(pane->trace, focus.state) : (struct site){0};
    focus_free(&focus);
    return site;
}

static bool has_iterations(const struct pane *pane)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    return waits && waits->facts->iterations.count > 0;
}

// clang-format off
static const struct action actions[] = {
    {.section = "Move",
     .keys = {K_LEFT, 'h'}, .help = "Move in time", .run = navigate_column, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = navigate_column, .argument = 1},
    {.keys = {K_UP, 'k'}, .help = "Move across rows", .run = navigate_row, .argument = -1},
    {.keys = {K_DOWN, 'j'}, .is_counterpart = true, .run = navigate_row, .argument = 1},
    {.keys = {'H', K_SHIFT_LEFT}, .help = "Pan", .run = navigate_pan, .argument = -1},
    {.keys = {'L', K_SHIFT_RIGHT}, .is_counterpart = true, .run = navigate_pan, .argument = 1},
    {.keys = {K_PAGE_UP}, .help = "Scroll the rows", .run = navigate_page, .argument = -1},
    {.keys = {K_PAGE_DOWN}, .is_counterpart = true, .run = navigate_page, .argument = 1},
    {.keys = {K_HOME}, .help = "Start, end of the run", .run = navigate_to_edge, .argument = -1},
    {.keys = {K_END}, .is_counterpart = true, .run = navigate_to_edge, .argument = 1},
    {.keys = {'<'}, .help = "Previous, next iteration", .run = iterations_step, .argument = -1},
    {.keys = {'>'}, .is_counterpart = true, .run = iterations_step, .argument = 1},
    {.keys = {'g'}, .help = "Go to rank, time, iteration",
     .run_in_app = prompt_open, .argument = PROMPT_GO},

    {.section = "Zoom",
     .keys = {'+', '='}, .help = "Zoom in, out", .run = navigate_zoom, .argument = 1,
     .hint = {.text = "zoom", .rank = 2, .names_counterpart = true}},
    {.keys = {'-', '_'}, .is_counterpart = true, .run = navigate_zoom, .argument = -1},
    {.keys = {'z'}, .help = "To the range, or the state", .run = navigate_zoom_to_selection},
    {.keys = {'i'}, .help = "Typical, slowest iteration", .run = iterations_zoom_to_extreme,
     .hint = {.text = "iteration", .rank = 6, .names_counterpart = true, .applies = has_iterations}},
    {.keys = {'I'}, .is_counterpart = true, .run = iterations_zoom_to_extreme, .argument = true},
    {.keys = {'u'}, .help = "Undo a zoom, pan or jump", .run = navigate_undo,
     .hint = {.text = "undo", .rank = 14}},

    {.section = "Explore",
     .keys = {','}, .help = "Previous, next state", .run = jump_to_state, .argument = -1,
     .hint = {.text = "step", .rank = 12, .names_counterpart = true}},
    {.keys = {'.'}, .is_counterpart = true, .run = jump_to_state, .argument = 1},
    {.keys = {'m'}, .help = "Follow message; next one", .run = jump_to_peer,
     .hint = {.text = "message", .rank = 8}},
    {.keys = {'M'}, .is_counterpart = true, .run = jump_to_next_message},
    {.keys = {'w'}, .help = "A wait's cause, root cause", .run = causes_follow_wait,
     .hint = {.text = "why", .rank = 5}},
    {.keys = {'W'}, .is_counterpart = true, .run = causes_follow_wait, .argument = true},
    {.keys = {'c'}, .help = "Critical path on or off", .run = causes_toggle_path,
     .hint = {.text = "critical path", .rank = 11}},
    {.keys = {K_ENTER}, .help = "Open or close the details", .run = arrange_details,
     .hint = {.text = "details", .rank = 10}},
    {.keys = {'J'}, .help = "Page through the details", .run = arrange_details_page, .argument = 1},
    {.keys = {'K'}, .is_counterpart = true, .run = arrange_details_page, .argument = -1},
    {.keys = {K_ESCAPE}, .help = "Drop details, range, filter", .run = arrange_go_back},

    {.section = "Find and save",
     .keys = {'/'}, .help = "Search for a state or lane",
     .run_in_app = prompt_open, .argument = PROMPT_SEARCH, .hint = {.text = "search", .rank = 9}},
    {.keys = {'n'}, .help = "Next, previous match",
     .run_in_app = prompt_repeat_search, .argument = 1},
    {.keys = {'N'}, .is_counterpart = true, .run_in_app = prompt_repeat_search, .argument = -1},
    {.keys = {'['}, .help = "Mark a range's start, end",
     .run = navigate_mark, .argument = RANGE_START,
     .hint = {.text = "mark", .rank = 15, .names_counterpart = true}},
    {.keys = {']'}, .is_counterpart = true, .run = navigate_mark, .argument = RANGE_END},
    {.keys = {'e'}, .help = "Export the range or window",
     .run_in_app = prompt_open, .argument = PROMPT_EXPORT, .hint = {.text = "export", .rank = 7}},

    {.section = "Show",
     .keys = {'s'}, .help = "States, MPI, waiting, ...", .run = arrange_show,
     .hint = {.text = "show", .rank = 5}},
    {.keys = {'S'}, .help = "Sort by MPI, waiting, blame", .run = arrange_sort,
     .hint = {.text = "sort", .rank = 13}},
    {.keys = {'a'}, .help = "Arrows: auto, all, selected", .run = arrange_arrows,
     .hint = {.text = "arrows", .rank = 16}},
    {.keys = {'F'}, .help = "Fit all lanes; fold a host", .run = arrange_fit_all,
     .hint = {.text = "fit all", .rank = 17}},
    {.keys = {' '}, .is_counterpart = true, .run = arrange_fold},
    {.keys = {'x'}, .help = "Sub-rows: this lane, all", .run = arrange_expand},
    {.keys = {'X'}, .is_counterpart = true, .run = arrange_expand, .argument = true},
    {.keys = {'v'}, .help = "Show or hide variables", .run = arrange_variables},
};
// clang-format on

const struct panel time_line_panel = {
    .title = "Time line",
    .actions = ACTION_TABLE(actions),
    .state_size = sizeof(struct time_line_frame),
    .release = release,
    .prepare = prepare,
    .paint = paint,
    .mouse = follow_mouse,
    .site = site_at_cursor,
};
