#include "ui/state/focus.h"

#include "base/search.h"

/* Bounds the work of a frame when one state spans millions of messages. */
enum { MOST_EXAMINED = 4096 };

/* On a row of several lanes, the cursor stays with the container that it came with. */
static uint32_t container_at_cursor(const struct pane *pane, const struct row *row)
{
    uint32_t container = pane->position.cursor.container;
    uint32_t position = trace_container(pane->trace, container)->position;
    bool inside = position >= row->lanes.first && position < row->lanes.last;
    if (inside && pane->filtered.lane_track[container] != NO_ID)
        return container;
    for (position = row->lanes.first; position < row->lanes.last; position++)
        if (pane->filtered.lane_track[trace_container_at(pane->trace, position)] != NO_ID)
            return trace_container_at(pane->trace, position);
    return inside ? container : row->container;
}

struct level_set focus_levels(const struct pane *pane)
{
    const struct row *row = pane_row(pane);
    if (!row || row->kind == ROW_VARIABLE)
        return (struct level_set){0};
    if (row->kind == ROW_LEVEL)
        return (struct level_set){&row->item, 1};
    return filtered_trace_lane_levels(&pane->filtered, container_at_cursor(pane, row));
}

struct span focus_cell(const struct pane *pane)
{
    struct viewport viewport = pane->position.viewport;
    return viewport_cell(viewport, viewport_column(viewport, pane->position.cursor.at));
}

/* With `state`, only the messages that belong to it. */
static void gather(struct focus *focus, const struct pane *pane, struct span span,
                   struct state_ref state)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct link_list *list = &pane->filtered.links->lists[focus->container][side];
        struct index_range range = link_list_within(list, span);
        for (size_t i = range.first; i < MIN(range.last, range.first + MOST_EXAMINED); i++) {
            uint32_t link = link_list_entry(list, i).link;
            if (state_exists(state) &&
                !state_equals(trace_link(pane->trace, link).half[side].state, state))
                continue;
            if (link == pane->position.cursor.link)
                focus->current = focus->messages.count;
            ARRAY_PUSH(focus->messages, (struct link_end){link, side});
            focus->more_messages |= range.last - range.first > MOST_EXAMINED;
        }
    }
}

/* A call that completes several receives was kept waiting by the one sent last. */
static void prefer_latest_sender(struct focus *focus, const struct trace *trace)
{
    time_ns latest = INT64_MIN;
    for (size_t i = 0; i < focus->messages.count; i++) {
        struct link_end end = focus->messages.at[i];
        time_ns sent = trace_link(trace, end.link).half[SEND].at;
        if (end.side == RECEIVE && sent > latest) {
            latest = sent;
            focus->current = i;
        }
    }
}

struct focus focus_find(const struct pane *pane)
{
    const struct cursor *cursor = &pane->position.cursor;
    struct focus focus = {.row = pane_row(pane), .state = NO_STATE};
    if (!focus.row)
        return focus;
    focus.container = container_at_cursor(pane, focus.row);
    bool single = focus.row->kind == ROW_LANE || focus.row->kind == ROW_LEVEL;
    if (cursor->link != NO_ID && !state_exists(cursor->state)) {
        focus.container = cursor->container;
        gather(&focus, pane, (struct span){cursor->at, cursor->at}, NO_STATE);
        return focus;
    }
    if (state_exists(cursor->state) || single)
        focus.state = state_exists(cursor->state)
                          ? cursor->state
                          : seek_state_at(pane->filtered.selection, focus_levels(pane), cursor->at);
    if (state_exists(focus.state))
        gather(&focus, pane, trace_state(pane->trace, focus.state).span, focus.state);
    if (single && !state_exists(focus.state)) {
        struct span cell = focus_cell(pane);
        gather(&focus, pane, (struct span){cell.from, cell.to - 1}, NO_STATE);
    }
    if (cursor->link == NO_ID)
        prefer_latest_sender(&focus, pane->trace);
    return focus;
}

struct index_range focus_events(const struct pane *pane, const struct focus *focus)
{
    if (focus->row->kind != ROW_LANE)
        return (struct index_range){0, 0};
    const struct container *container = trace_container(pane->trace, focus->container);
    struct span cell = focus_cell(pane);
    cell = selection_clip(pane->filtered.selection, (struct span){cell.from, cell.to - 1});
    return (struct index_range){container_first_event(container, cell.from),
                                container_first_event(container, cell.to + 1)};
}

void focus_free(struct focus *focus)
{
    ARRAY_FREE(focus->messages);
}
