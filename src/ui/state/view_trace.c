/* Opens a view on a trace, swaps the trace, and closes it. */
#include "ui/state/view.h"

#include "base/text.h"

/* Past these, a trace opens with all lanes fitted in, and with its variables hidden. */
enum { MANY_LANES = 256, MANY_VARIABLES = 16 };

/* Up to here, finding the waits takes less than a frame. Past it they are found on first use. */
enum { FEW_STATES = 50000 };

static void name_trace(struct view *view)
{
    const char *name = basename(path_display_name(view->path));
    text_add_clean(&view->name, slice_of(*name && strcmp(name, ".") != 0 ? name : view->path));
}

static int first_row_with_states(const struct view *view)
{
    for (int row = 0; row < view_end_row(view); row++)
        if (view->filtered->lane_track[view->rows.list.at[row].container] != NO_ID)
            return row;
    return 0;
}

/* In the middle of the run, or of the first lane's life if that lies elsewhere. */
static void place_cursor(struct view *view)
{
    struct cursor *cursor = &view->position.cursor;
    cursor->at = MIN(viewport_middle(view->position.viewport, view->layout.lanes.width / 2),
                     view->filtered->extent.to);
    view_move_to_row(view, first_row_with_states(view));
    struct span life = selection_clip(view->filtered->selection,
                                      trace_container(view->trace, cursor->container)->life);
    if (cursor->at < life.from || cursor->at > life.to)
        cursor->at = life.from + (life.to - life.from) / 2;
}

/* A deadlocked replay opens on its first stuck call. */
static void show_deadlock(struct view *view)
{
    const struct anomaly *deadlock = &view->trace->anomalies[ANOMALY_DEADLOCK];
    if (deadlock->count == 0 || view->filtered->filter[0] != '\0')
        return;
    uint32_t level = filtered_trace_lane_levels(view->filtered, deadlock->first.container).at[0];
    struct state_ref call = {level, (uint32_t)level_count(trace_level(view->trace, level)) - 1};
    view->position.cursor = (struct cursor){
        deadlock->first.at, deadlock->first.container, ROW_LANE, NO_ID, call, NO_ID};
    view_reveal_cursor(view);
    view_note(view, true, "%s", deadlock->first.text);
}

static void release_trace(struct view *view)
{
    analysis_cache_free(&view->analyses);
    ARRAY_FREE(view->undo);
    ARRAY_FREE(view->problems.lines);
    lane_cache_clear(&view->lanes);
    free(view->arrangement.marks);
    filtered_trace_free(view->filtered);
    link_order_free(view->link_order);
    free(view->swatches);
}

/* The container of the new trace that has an old one's label, or the root. */
static uint32_t counterpart(const struct trace *trace, const struct container *old)
{
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        if (strcmp(trace_container(trace, id)->label, old->label) == 0)
            return id;
    return ROOT;
}

static uint8_t *carry_marks(const struct view *view, const struct trace *trace)
{
    uint8_t *marks = NEW(uint8_t, trace_container_count(trace));
    for (size_t id = 0;
         view->trace && id < MIN(trace_container_count(trace), trace_container_count(view->trace));
         id++)
        if (strcmp(trace_container(trace, id)->label, trace_container(view->trace, id)->label) == 0)
            marks[id] = view->arrangement.marks[id];
    return marks;
}

static bool take_trace(struct view *view, const struct trace *trace, const char *filter,
                       struct filter_error *err)
{
    struct link_order *link_order = link_order_new(trace);
    struct filtered_trace *filtered = filtered_trace_new(link_order, filter, err);
    if (!filtered) {
        link_order_free(link_order);
        return false;
    }
    uint8_t *marks = carry_marks(view, trace);
    if (view->trace)
        release_trace(view);
    view->trace = trace;
    view->link_order = link_order;
    view->filtered = filtered;
    view->arrangement.marks = marks;
    view->swatches = palette_make(trace, &view->theme);
    view->problems = problem_list_make(trace);
    view->rank_count = count_ranks(trace, NULL);
    view->root_cause.container = NO_ID;
    if (trace->state_count + trace_link_count(trace) <= FEW_STATES)
        analysis_cache_need_waits(view);
    return true;
}

bool view_replace_trace(struct view *view, const struct trace *trace, struct filter_error *err)
{
    struct cursor *cursor = &view->position.cursor;
    uint32_t container = counterpart(trace, trace_container(view->trace, cursor->container));
    bool zoomed = view_is_zoomed(view);
    if (!take_trace(view, trace, view->filtered->filter, err))
        return false;
    *cursor = (struct cursor){cursor->at, container, ROW_LANE, NO_ID, NO_STATE, NO_ID};
    view_lay_out(view, zoomed);
    return true;
}

struct view *view_new(const struct view_setup *setup, struct filter_error *err)
{
    const struct trace *trace = setup->trace;
    struct view *view = NEW(struct view, 1);
    *view = (struct view){
        .path = setup->path,
        .loader = setup->loader,
        .theme = setup->theme,
        .arrangement.variables =
            trace_level_count(trace) == 0 || trace_variable_count(trace) <= MANY_VARIABLES,
        .width = setup->width,
        .height = setup->height,
    };
    if (!take_trace(view, trace, setup->filter, err)) {
        free(view);
        return NULL;
    }
    view->position.cursor =
        (struct cursor){view->filtered->extent.from, ROOT, ROW_LANE, NO_ID, NO_STATE, NO_ID};
    name_trace(view);
    rows_build(&view->rows, view->filtered, &view->arrangement, 0);
    view->arrangement.fit_all = view->rows.lane_count > MANY_LANES && trace_level_count(trace) > 0;
    view_lay_out(view, false);
    place_cursor(view);
    show_deadlock(view);
    if (trace->partial)
        view_note(view, false, "Stopped: this is only the first part of the trace.");
    return view;
}

void view_free(struct view *view)
{
    for (size_t kind = 0; kind < PROMPTS; kind++)
        history_free(&view->prompt.histories[kind]);
    editor_free(&view->prompt.editor);
    buffer_free(&view->prompt.advice);
    free(view->prompt.filter_before);
    buffer_free(&view->note);
    buffer_free(&view->name);
    buffer_free(&view->clipboard);
    ARRAY_FREE(view->panels.targets);
    rows_free(&view->rows);
    release_trace(view);
    free(view);
}
