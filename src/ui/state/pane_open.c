/* Opens a pane on a document, moves it to another trace, and closes it. */
#include "ui/state/pane.h"

#include <assert.h>

/* More variables than this would push the lanes off the screen, so they start hidden. */
enum { MANY_VARIABLES = 16 };

static int first_row_with_states(const struct pane *pane)
{
    for (int row = 0; row < pane_end_row(pane); row++)
        if (pane->filtered.lane_track[pane->rows.list.at[row].container] != NO_ID)
            return row;
    return 0;
}

/* In the middle of the run, or of the first lane's life if that lies elsewhere. */
static void place_cursor(struct pane *pane)
{
    struct cursor *cursor = &pane->position.cursor;
    cursor->at = MIN(viewport_middle(pane->position.viewport, pane->layout.lanes.width / 2),
                     pane->filtered.extent.to);
    pane_move_to_row(pane, first_row_with_states(pane));
    struct span life = selection_clip(pane->filtered.selection,
                                      trace_container(pane->trace, cursor->container)->life);
    if (cursor->at < life.from || cursor->at > life.to)
        cursor->at = life.from + (life.to - life.from) / 2;
}

/* A deadlocked replay opens on its first stuck call. */
static void show_deadlock(struct pane *pane)
{
    const struct anomaly *deadlock = &pane->trace->anomalies[ANOMALY_DEADLOCK];
    if (deadlock->count == 0 || pane->filtered.filter[0] != '\0')
        return;
    uint32_t level = filtered_trace_lane_levels(&pane->filtered, deadlock->first.container).at[0];
    struct state_ref call = {level, (uint32_t)level_count(trace_level(pane->trace, level)) - 1};
    pane->position.cursor = (struct cursor){
        deadlock->first.at, deadlock->first.container, ROW_LANE, NO_ID, call, NO_ID};
    pane_reveal_cursor(pane);
    pane_warn(pane, "%s", deadlock->first.text);
}

/* Frees what only holds for one trace. */
static void release_trace(struct pane *pane)
{
    analysis_cache_clear(&pane->analyses);
    ARRAY_FREE(pane->undo);
    lane_cache_clear(&pane->lanes);
    free(pane->arrangement.marks);
    free(pane->arrangement.scores);
    pane->arrangement.scores = NULL;
    pane->arrangement.sorted_by = SHOW_AUTO;
    heat_view_clear(&pane->heat);
    filtered_trace_free(&pane->filtered);
}

/* The container of the new trace that has an old one's label, or the root. */
static uint32_t counterpart(const struct trace *trace, const struct container *old)
{
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        if (strcmp(trace_container(trace, id)->label, old->label) == 0)
            return id;
    return ROOT;
}

static uint8_t *carry_marks(const struct pane *pane, const struct trace *trace)
{
    uint8_t *marks = NEW(uint8_t, trace_container_count(trace));
    for (size_t id = 0; id < MIN(trace_container_count(trace), trace_container_count(pane->trace));
         id++)
        if (strcmp(trace_container(trace, id)->label, trace_container(pane->trace, id)->label) == 0)
            marks[id] = pane->arrangement.marks[id];
    return marks;
}

void pane_move_to_trace(struct pane *pane, struct filtered_trace filtered)
{
    assert(strcmp(filtered.filter, pane->filtered.filter) == 0);
    const struct trace *trace = filtered.selection->trace;
    struct cursor *cursor = &pane->position.cursor;
    uint32_t container = counterpart(trace, trace_container(pane->trace, cursor->container));
    uint8_t *marks = carry_marks(pane, trace);
    bool zoomed = pane_is_zoomed(pane);
    release_trace(pane);
    pane->trace = trace;
    pane->filtered = filtered;
    pane->arrangement.marks = marks;
    pane->root_cause.container = NO_ID;
    *cursor = (struct cursor){cursor->at, container, ROW_LANE, NO_ID, NO_STATE, NO_ID};
    pane_lay_out(pane, zoomed);
}

/* Returns how many lanes that hides. */
static size_t fold_threads(struct pane *pane)
{
    size_t hidden = 0;
    for (uint32_t id = 0; pane->document->rank_count > 1 && id < trace_container_count(pane->trace);
         id++) {
        if (rows_is_threaded_rank(pane->trace, id)) {
            pane->arrangement.marks[id] |= MARK_FOLDED;
            hidden += trace_container(pane->trace, id)->subtree - 1;
        }
    }
    return hidden;
}

/* A row for each would set the ranks apart, and push half of them off the screen. */
static bool has_variables_of_ranks(const struct pane *pane)
{
    return pane->filtered.has_ranks && pane->document->rank_count > 1 &&
           trace_variable_count(pane->trace) >= pane->document->rank_count;
}

static void arrange_first_rows(struct pane *pane)
{
    const struct trace *trace = pane->trace;
    bool has_states = trace_level_count(trace) > 0;
    pane->arrangement = (struct arrangement){
        .marks = NEW(uint8_t, trace_container_count(trace)),
        .variables = !has_states || (trace_variable_count(trace) <= MANY_VARIABLES &&
                                     !has_variables_of_ranks(pane)),
    };
    rows_build(&pane->rows, &pane->filtered, &pane->arrangement, 0);
    size_t lanes = pane->rows.lane_count;
    if ((int)pane->rows.list.count >
        layout_make(pane->box.width, pane->box.height,
                    (struct layout_parts){.tabs = true, .finding = true})
            .lanes.height)
        lanes -= MIN(lanes, fold_threads(pane));
    pane->arrangement.fit_all = has_states && !pane->filtered.has_ranks && lanes > MANY_LANES;
}

void pane_set_show(struct pane *pane, enum show show)
{
    pane->show = show;
    if (pane->filtered.has_ranks && pane->rows.lane_count > MANY_LANES &&
        !pane->arrangement.scores) {
        pane->arrangement.fit_all = show == SHOW_STATES && !pane_is_zoomed(pane);
        pane_rearrange(pane);
    }
}

struct pane *pane_new(const struct pane_setup *setup, struct filter_error *err)
{
    struct filtered_trace filtered;
    if (!filtered_trace_make(&filtered, setup->document->trace, setup->filter, err))
        return NULL;
    struct pane *pane = NEW(struct pane, 1);
    *pane = (struct pane){
        .document = setup->document,
        .trace = setup->document->trace,
        .theme = setup->theme,
        .filter_history = setup->filter_history,
        .box = setup->box,
        .filtered = filtered,
        .position.cursor = {filtered.extent.from, ROOT, ROW_LANE, NO_ID, NO_STATE, NO_ID},
        .root_cause.container = NO_ID,
    };
    arrange_first_rows(pane);
    pane_lay_out(pane, false);
    place_cursor(pane);
    show_deadlock(pane);
    if (pane->trace->partial)
        pane_note(pane, "Stopped: this is only the first part of the trace.");
    return pane;
}

void pane_free(struct pane *pane)
{
    ARRAY_EACH (slot, pane->panel_slots) {
        if (slot->release)
            slot->release(slot->state);
        free(slot->state);
    }
    ARRAY_FREE(pane->panel_slots);
    buffer_free(&pane->note);
    rows_free(&pane->rows);
    release_trace(pane);
    free(pane);
}
