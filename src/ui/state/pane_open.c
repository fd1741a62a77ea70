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
    if (deadlock->count == 0 || pane->filtered.filter[0] != '\0' ||
        deadlock->first.container == NO_ID)
        return;
    struct level_set levels =
        filtered_trace_lane_levels(&pane->filtered, deadlock->first.container);
    if (levels.count == 0) /* the problem may lie at a host */
        return;
    uint32_t level = levels.at[0];
    struct state_ref call = {level, (uint32_t)level_count(trace_level(pane->trace, level)) - 1};
    pane->position.cursor = (struct cursor){
        deadlock->first.at, deadlock->first.container, ROW_LANE, NO_ID, call, NO_ID};
    pane_reveal_cursor(pane);
    pane_warn(pane, "%s", deadlock->first.text);
}

/* Frees what only holds for one trace. */
static void release_trace(struct pane *pane)
{
    backlog_clear(&pane->backlog);
    analysis_cache_clear(&pane->analyses);
    lane_cache_clear(&pane->lanes);
    overall_mix_clear(&pane->overall);
    memory_free(pane->arrangement.marks);
    memory_free(pane->arrangement.scores);
    heat_view_clear(&pane->heat);
    listing_free(&pane->source.listing);
    pane->source.site = (struct site){0};
    filtered_trace_free(&pane->filtered);
}

static bool keeps_id(const struct trace *from, const struct trace *to, uint32_t id)
{
    return id < MIN(trace_container_count(from), trace_container_count(to)) &&
           strcmp(trace_container(from, id)->label, trace_container(to, id)->label) == 0;
}

/* The container of the new trace that has an old one's label, or the root. */
static uint32_t counterpart(const struct trace *from, const struct trace *to, uint32_t old)
{
    if (keeps_id(from, to, old))
        return old;
    for (uint32_t id = 0; id < trace_container_count(to); id++)
        if (strcmp(trace_container(to, id)->label, trace_container(from, old)->label) == 0)
            return id;
    return ROOT;
}

/* A copy of a list by container, with zeros for those that are new or have moved. */
static void *carry_list(const void *old, size_t size, const struct trace *from,
                        const struct trace *to)
{
    char *list = memory_zeroed(trace_container_count(to), size);
    for (uint32_t id = 0; id < trace_container_count(to); id++)
        if (keeps_id(from, to, id))
            memcpy(list + id * size, (const char *)old + id * size, size);
    return list;
}

static bool keeps_state(const struct trace *from, const struct trace *to, struct state_ref state)
{
    return state.level < trace_level_count(to) &&
           state.index < level_count(trace_level(to, state.level)) &&
           trace_level_container(to, state.level) ==
               counterpart(from, to, trace_level_container(from, state.level)) &&
           trace_state_span(to, state).from == trace_state_span(from, state).from;
}

/* Repair moves links. */
static bool keeps_link(const struct trace *from, const struct trace *to, uint32_t id)
{
    if (id >= trace_link_count(to))
        return false;
    struct link_half old = trace_link(from, id).half[SEND];
    struct link_half now = trace_link(to, id).half[SEND];
    return old.at == now.at && old.container == now.container;
}

static void carry_cursor(struct cursor *cursor, const struct trace *from, const struct trace *to,
                         enum trace_change change)
{
    struct cursor old = *cursor;
    *cursor = (struct cursor){
        old.at, counterpart(from, to, old.container), ROW_LANE, NO_ID, NO_STATE, NO_ID};
    if (change == TRACE_GREW) {
        cursor->kind = old.kind;
        cursor->item = old.item;
        cursor->state = keeps_state(from, to, old.state) ? old.state : NO_STATE;
        cursor->link = keeps_link(from, to, old.link) ? old.link : NO_ID;
    }
}

static struct arrangement carry_arrangement(const struct pane *pane, const struct trace *trace,
                                            enum trace_change change)
{
    struct arrangement carried = pane->arrangement;
    bool stays_sorted = change == TRACE_GREW && carried.scores;
    carried.marks = carry_list(carried.marks, sizeof *carried.marks, pane->trace, trace);
    carried.scores = stays_sorted
                         ? carry_list(carried.scores, sizeof *carried.scores, pane->trace, trace)
                         : NULL;
    carried.sorted_by = stays_sorted ? carried.sorted_by : SHOW_AUTO;
    return carried;
}

void pane_move_to_trace(struct pane *pane, struct filtered_trace filtered, enum trace_change change)
{
    assert(strcmp(filtered.filter, pane->filtered.filter) == 0);
    const struct trace *trace = filtered.selection->trace;
    struct arrangement arrangement = carry_arrangement(pane, trace, change);
    bool zoomed = pane_is_zoomed(pane);
    if (change == TRACE_REPLACED)
        ARRAY_FREE(pane->undo);
    ARRAY_EACH (entry, pane->undo)
        carry_cursor(&entry->position.cursor, pane->trace, trace, change);
    carry_cursor(&pane->position.cursor, pane->trace, trace, change);
    release_trace(pane);
    pane->trace = trace;
    pane->filtered = filtered;
    pane->arrangement = arrangement;
    pane->root_cause.container = NO_ID;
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
                    (struct layout_parts){.tabs = true, .finding_lines = pane_finding_lines(pane)})
            .lanes.height)
        lanes -= MIN(lanes, fold_threads(pane));
    pane->arrangement.fit_all = has_states && !pane->filtered.has_ranks && lanes > MANY_LANES;
}

void pane_set_show(struct pane *pane, enum show show)
{
    pane->show = show;
    if (pane->filtered.has_ranks && pane->rows.lane_count > MANY_LANES &&
        !pane->arrangement.scores) {
        pane->arrangement.fit_all =
            show == SHOW_STATES && (!pane_is_zoomed(pane) || pane_shows_focus(pane));
        pane_rearrange(pane);
    }
}

void pane_start_over(struct pane *pane)
{
    memory_free(pane->arrangement.marks);
    memory_free(pane->arrangement.scores);
    ARRAY_FREE(pane->undo);
    heat_view_clear(&pane->heat);
    pane->marked[RANGE_START] = pane->marked[RANGE_END] = false;
    pane->position = (struct position){
        .cursor = {pane->filtered.extent.from, ROOT, ROW_LANE, NO_ID, NO_STATE, NO_ID}};
    arrange_first_rows(pane);
    pane_lay_out(pane, false);
    pane_show_focus(pane);
    place_cursor(pane);
    show_deadlock(pane);
    pane->first_cursor = pane->position.cursor;
    if (pane->show != SHOW_AUTO)
        pane_set_show(pane, pane->show);
}

struct pane *pane_new(const struct pane_setup *setup, struct filter_error *err)
{
    struct filtered_trace filtered;
    if (!filtered_trace_make(&filtered, run_select(setup->document->run, setup->filter,
                                                   setup->document->progress, err)))
        return NULL;
    struct pane *pane = NEW(struct pane, 1);
    *pane = (struct pane){
        .document = setup->document,
        .trace = setup->document->trace,
        .theme = setup->theme,
        .filter_history = setup->filter_history,
        .folders = setup->folders,
        .box = setup->box,
        .filtered = filtered,
        .root_cause.container = NO_ID,
    };
    pane_start_over(pane);
    return pane;
}

void pane_free(struct pane *pane)
{
    ARRAY_EACH (slot, pane->panel_slots) {
        if (slot->release)
            slot->release(slot->state);
        memory_free(slot->state);
    }
    ARRAY_FREE(pane->panel_slots);
    buffer_free(&pane->note);
    ARRAY_FREE(pane->undo);
    rows_free(&pane->rows);
    release_trace(pane);
    memory_free(pane);
}
