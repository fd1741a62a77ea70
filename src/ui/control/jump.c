#include "ui/control/jump.h"

#include "ui/control/navigate.h"
#include "ui/state/focus.h"

/* A folded rank shows none of its threads' states. */
static void unfold_rank_of(struct pane *pane, uint32_t container)
{
    uint32_t place = pane->rows.row_of[container];
    const struct row *row = place == NO_ID ? NULL : &pane->rows.list.at[place];
    if (row && row->is_folded && row->kind == ROW_LANE && row->container != container) {
        pane->arrangement.marks[row->container] &= (uint8_t)~MARK_FOLDED;
        pane_rearrange(pane);
    }
}

void jump_to(struct pane *pane, uint32_t container, time_ns at, struct state_ref state,
             uint32_t link)
{
    unfold_rank_of(pane, container);
    pane->position.cursor = (struct cursor){at, container, ROW_LANE, NO_ID, state, link};
    if (state_exists(state) &&
        trace_level(pane->trace, state.level)->track != pane->filtered.lane_track[container]) {
        pane->position.cursor.kind = ROW_LEVEL; /* only a sub-row shows this state type */
        pane->position.cursor.item = state.level;
        pane->arrangement.marks[container] |= MARK_EXPANDED;
        pane_rearrange(pane);
    }
    pane_reveal_cursor(pane);
}

void jump_uncover(struct pane *pane, uint32_t container, time_ns at)
{
    pane_settle_filter(pane, true);
    if (selection_has_container(pane->filtered.selection, container) &&
        selection_has_span(pane->filtered.selection, (struct span){at, at}))
        return;
    pane_clear_filter(pane);
    pane_settle_filter(pane, true);
}

void jump_to_location(struct pane *pane, struct trace_location location)
{
    pane->panel = TIME_LINE;
    navigate_remember(pane);
    jump_uncover(pane, location.container, span_middle(location.span));
    jump_to(pane, location.container, span_middle(location.span), location.state, NO_ID);
}

void jump_and_zoom(struct pane *pane, struct trace_location location, struct span surroundings)
{
    jump_to_location(pane, location);
    pane->show = pane->show == SHOW_STATES ? SHOW_STATES : SHOW_AUTO;
    pane->arrangement.fit_all = false;
    pane_rearrange(pane);
    navigate_fit(pane, surroundings);
}

struct bookmark jump_bookmark(const struct pane *pane, struct state_ref state)
{
    if (!state_exists(state))
        return (struct bookmark){pane->position.cursor.at, NO_STATE};
    return (struct bookmark){trace_state(pane->trace, state).span.from, state};
}

void jump_to_state(struct pane *pane, int direction)
{
    struct focus focus = focus_find(pane);
    struct bookmark next = seek_next_state(pane->filtered.selection, focus_levels(pane),
                                           jump_bookmark(pane, focus.state), direction, NULL);
    if (state_exists(next.state)) {
        struct cursor *cursor = &pane->position.cursor;
        *cursor = (struct cursor){next.at,         focus.container, focus.row->kind,
                                  focus.row->item, next.state,      NO_ID};
        pane_reveal_cursor(pane);
    } else {
        pane_note(pane, "No %s state on this lane.", direction < 0 ? "earlier" : "later");
    }
    focus_free(&focus);
}

static void go_to_end(struct pane *pane, struct link_end end)
{
    const struct link_half *half = &trace_link(pane->trace, end.link).half[end.side];
    jump_to(pane, half->container, half->at, half->state, end.link);
}

/* The end on this lane that is closest to the cursor, or with `later` the first after it. */
static bool find_end(const struct pane *pane, uint32_t container, bool later, struct link_end *end)
{
    time_ns at = pane->position.cursor.at;
    time_ns best = INT64_MAX;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct link_list *list = &pane->filtered.links->lists[container][side];
        size_t next = link_list_within(list, (struct span){at, at}).last;
        for (size_t i = next - (!later && next > 0); i <= next && i < list->count; i++) {
            if (llabs(link_list_entry(list, i).at - at) < best) {
                best = llabs(link_list_entry(list, i).at - at);
                *end = (struct link_end){link_list_entry(list, i).link, side};
            }
        }
    }
    return best != INT64_MAX;
}

static void follow(struct pane *pane, struct link_end end)
{
    end.side = side_opposite(end.side);
    const struct link_half *far = &trace_link(pane->trace, end.link).half[end.side];
    if (far->container == NO_ID) {
        pane_warn(pane, "The trace does not record where this message was %s.",
                  end.side == SEND ? "sent" : "received");
    } else if (!selection_has_container(pane->filtered.selection, far->container) ||
               !selection_has_span(pane->filtered.selection, (struct span){far->at, far->at})) {
        pane_warn(pane, "The filter hides the other end, on %s at %s.",
                  trace_container(pane->trace, far->container)->label,
                  trace_format_instant(pane->trace, far->at).text);
    } else {
        navigate_remember(pane);
        go_to_end(pane, end);
    }
}

/* Of several, one that is not an ordinary pair. */
static bool find_end_at(const struct pane *pane, uint32_t container, time_ns at,
                        struct link_end *end)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct link_list *list = &pane->filtered.links->lists[container][side];
        struct index_range range = link_list_within(list, (struct span){at, at});
        for (size_t i = range.first; i < range.last; i++) {
            struct link link = trace_link(pane->trace, link_list_entry(list, i).link);
            *end = (struct link_end){link_list_entry(list, i).link, side};
            if (!link_is_paired(&link) || trace_link_label(pane->trace, &link).inferred ||
                link.half[RECEIVE].at < link.half[SEND].at)
                return true;
        }
    }
    return false;
}

void jump_to_instant(struct pane *pane, uint32_t container, time_ns at)
{
    struct link_end end;
    if (find_end_at(pane, container, at, &end)) {
        go_to_end(pane, end);
        return;
    }
    struct bookmark last = seek_next_state(pane->filtered.selection,
                                           filtered_trace_lane_levels(&pane->filtered, container),
                                           (struct bookmark){at + 1, NO_STATE}, -1, NULL);
    bool holds = state_exists(last.state) && trace_state(pane->trace, last.state).span.to >= at;
    jump_to(pane, container, at, holds ? last.state : NO_STATE, NO_ID);
}

void jump_to_tip(struct pane *pane)
{
    enum { MOST_TIPS = 2 }; /* among more, a click cannot mean any one */
    const struct row *row = pane_row(pane);
    struct span cell = focus_cell(pane);
    struct link_end end = {NO_ID, SEND};
    size_t tips = 0;
    for (enum side side = SEND; row && row->kind == ROW_LANE && side <= RECEIVE; side++) {
        const struct link_list *list = &pane->filtered.links->lists[row->container][side];
        struct index_range range = link_list_within(list, (struct span){cell.from, cell.to - 1});
        tips += range.last - range.first;
        if (range.first < range.last)
            end = (struct link_end){link_list_entry(list, range.first).link, side};
    }
    if (tips > 0 && tips <= MOST_TIPS)
        go_to_end(pane, end);
}

void jump_to_peer(struct pane *pane, int unused)
{
    (void)unused;
    struct focus focus = focus_find(pane);
    struct link_end nearest;
    if (focus.messages.count > 0) {
        follow(pane, focus.messages.at[focus.current]);
    } else if (focus.row && find_end(pane, focus.container, false, &nearest)) {
        navigate_remember(pane);
        go_to_end(pane, nearest);
        if (nearest.side == RECEIVE && state_exists(pane->position.cursor.state))
            pane->position.cursor.link = NO_ID; /* the focus picks among those of the call */
        pane_note(pane, "This is the lane's nearest message; m again follows it.");
    } else {
        pane_note(pane, "No message on this lane.");
    }
    focus_free(&focus);
}

/* Ends that share an instant can belong to different states, so they are ordered as well. */
static bool next_at_same_time(const struct pane *pane, uint32_t container, struct link_end current,
                              struct link_end *next)
{
    time_ns at = trace_link(pane->trace, current.link).half[current.side].at;
    for (enum side side = current.side; side <= RECEIVE; side++) {
        const struct link_list *list = &pane->filtered.links->lists[container][side];
        struct index_range range = link_list_within(list, (struct span){at, at});
        for (size_t i = range.first; i < range.last; i++) {
            *next = (struct link_end){link_list_entry(list, i).link, side};
            if (side != current.side || next->link > current.link)
                return true;
        }
    }
    return false;
}

void jump_to_next_message(struct pane *pane, int unused)
{
    (void)unused;
    struct focus focus = focus_find(pane);
    struct link_end next;
    bool found = false;
    time_ns before = pane->position.cursor.at;
    if (focus.current > 0 && pane->position.cursor.link == NO_ID) {
        next = focus.messages.at[0]; /* or those before the current one could not be reached */
        found = true;
    } else if (focus.messages.count > 0) {
        struct link_end current = focus.messages.at[focus.current];
        pane->position.cursor.at = trace_link(pane->trace, current.link).half[current.side].at;
        found = next_at_same_time(pane, focus.container, current, &next);
    }
    found = found || (focus.row && find_end(pane, focus.container, true, &next));
    pane->position.cursor.at = before;
    if (found)
        go_to_end(pane, next);
    else
        pane_note(pane, "No later message on this lane.");
    focus_free(&focus);
}
