#include "ui/control/navigate.h"

#include "ui/control/heat_cursor.h"
#include "ui/state/focus.h"

#include <assert.h>

/* A pan moves a quarter of the window, so that most of what was on screen still is. */
enum { PANS_PER_WINDOW = 4 };

/* A span that is zoomed to gets an eighth of its length on each side, to show its neighbours. An
 * instant has no length, so it gets a sixteenth of the present window. */
enum { SPAN_MARGIN_PARTS = 8, INSTANT_MARGIN_PARTS = 16 };

/* A heat map has all its rows in view, so a page is just a longer step. */
enum { HEAT_PAGE = 8 };

void navigate_remember(struct pane *pane)
{
    ARRAY_PUSH(pane->undo, (struct undo_entry){pane->position, pane->arrangement.fit_all});
}

static bool same_position(const struct position *a, const struct position *b)
{
    return a->viewport.first == b->viewport.first && a->viewport.cell == b->viewport.cell &&
           a->cursor.at == b->cursor.at && a->cursor.container == b->cursor.container &&
           state_equals(a->cursor.state, b->cursor.state);
}

void navigate_undo(struct pane *pane, int unused)
{
    (void)unused;
    while (pane->undo.count > 0 &&
           same_position(&ARRAY_LAST(pane->undo).position, &pane->position) &&
           ARRAY_LAST(pane->undo).fit_all == pane->arrangement.fit_all)
        pane->undo.count--;
    if (pane->undo.count == 0) {
        pane_note(pane, "Nothing to undo.");
        return;
    }
    pane->position = pane->undo.at[--pane->undo.count].position;
    pane->arrangement.fit_all = pane->undo.at[pane->undo.count].fit_all;
    struct cursor *cursor = &pane->position.cursor;
    if (!selection_has_container(pane->filtered.selection, cursor->container)) {
        cursor->state = NO_STATE;
        cursor->link = NO_ID;
    }
    pane_rearrange(pane); /* the window may have had another size */
}

void navigate_to_time(struct pane *pane, time_ns at)
{
    struct cursor *cursor = &pane->position.cursor;
    cursor->at = at;
    cursor->state = NO_STATE;
    cursor->link = NO_ID;
    pane_reveal_cursor(pane);
}

void navigate_column(struct pane *pane, int direction)
{
    struct viewport *viewport = &pane->position.viewport;
    int column = viewport_column(*viewport, pane->position.cursor.at) + direction;
    time_ns at = viewport_middle(*viewport, column);
    if (column < 0 || column >= viewport->width)
        viewport->first += direction;
    navigate_to_time(pane, at);
    heat_cursor_move(pane, 0);
}

void navigate_row(struct pane *pane, int direction)
{
    if (!heat_cursor_move(pane, direction))
        pane_move_to_row(pane, pane_row_index(pane) + direction);
}

void navigate_page(struct pane *pane, int direction)
{
    if (heat_cursor_move(pane, direction * HEAT_PAGE))
        return;
    pane->position.top += direction * pane->layout.capacity;
    navigate_row(pane, direction * pane->layout.capacity);
}

void navigate_scroll(struct pane *pane, int rows)
{
    if (heat_cursor_move(pane, rows))
        return;
    int capacity = pane->layout.capacity;
    int top = CLAMP(pane->position.top + rows, 0, (int)pane->rows.list.count - capacity);
    int row = pane_row_index(pane);
    pane->position.top = top;
    if (row < top || row >= top + capacity)
        pane_move_to_row(pane, CLAMP(row, top, top + capacity - 1));
}

void navigate_pan(struct pane *pane, int direction)
{
    struct viewport *viewport = &pane->position.viewport;
    int columns = direction * (viewport->width / PANS_PER_WINDOW);
    navigate_remember(pane);
    viewport->first += columns;
    navigate_to_time(pane, pane->position.cursor.at + columns * viewport->cell);
}

void navigate_to_edge(struct pane *pane, int direction)
{
    struct span extent = pane->filtered.extent;
    navigate_remember(pane);
    navigate_to_time(pane, direction < 0 ? extent.from : MAX(extent.from, extent.to - 1));
}

void navigate_zoom_at(struct pane *pane, int direction, time_ns anchor)
{
    struct viewport viewport = pane->position.viewport;
    if (direction > 0 && viewport.cell == 1)
        pane_note(pane, "One column is one nanosecond: this is the closest zoom.");
    navigate_remember(pane);
    /* Halving rounds up, so that as many steps out lead back to the whole run. */
    time_ns cell = direction > 0 ? (viewport.cell + 1) / 2 : viewport.cell * 2;
    pane_set_viewport(pane, viewport_zoom(viewport, cell, anchor));
}

void navigate_zoom(struct pane *pane, int direction)
{
    navigate_zoom_at(pane, direction, pane->position.cursor.at);
}

void navigate_zoom_whole(struct pane *pane, int unused)
{
    (void)unused;
    navigate_remember(pane);
    if (pane_is_zoomed(pane))
        pane_set_viewport(pane, viewport_fit(pane->filtered.extent, pane->layout.lanes.width));
    else
        pane_show_focus(pane);
}

/* The state, with the far end of its current message. */
static bool focus_span(const struct pane *pane, struct span *span)
{
    struct focus focus = focus_find(pane);
    bool found = state_exists(focus.state) || focus.messages.count > 0;
    *span = (struct span){pane->position.cursor.at, pane->position.cursor.at};
    if (state_exists(focus.state))
        *span = trace_state(pane->trace, focus.state).span;
    for (enum side side = SEND; side <= RECEIVE && focus.messages.count > 0; side++) {
        time_ns at = trace_link(pane->trace, focus.messages.at[focus.current].link).half[side].at;
        *span = (struct span){MIN(span->from, at), MAX(span->to, at)};
    }
    focus_free(&focus);
    return found;
}

void navigate_fit(struct pane *pane, struct span span)
{
    int width = pane->layout.lanes.width;

    time_ns margin = span.from < span.to
                         ? span_length(span) / SPAN_MARGIN_PARTS
                         : pane->position.viewport.cell * (width / INSTANT_MARGIN_PARTS);
    margin = MAX(margin, width / 2 - span_length(span) / 2);
    span = span_clip((struct span){span.from - margin, span.to + margin}, pane->filtered.extent);
    pane_set_viewport(pane, viewport_fit(span, width));
}

void navigate_zoom_to_selection(struct pane *pane, int unused)
{
    (void)unused;
    struct span span;
    if (!pane_range(pane, &span) && heat_view_need(pane)) {
        span = heat_view_span_at(&pane->heat, pane->position.cursor.at);
    } else if (!pane_range(pane, &span) && !focus_span(pane, &span)) {
        pane_note(pane, "Nothing to zoom to: put the cursor on a state, or mark a range.");
        return;
    }
    navigate_remember(pane);
    navigate_fit(pane, span);
}

void navigate_mark(struct pane *pane, int end)
{
    const struct cursor *cursor = &pane->position.cursor;
    assert(end == RANGE_START || end == RANGE_END);
    pane->marked[end] = true;
    pane->marks[end] = cursor->at;
    if (state_exists(cursor->state)) { /* a state that was stepped to is marked by its exact edge */
        struct span span = trace_state(pane->trace, cursor->state).span;
        pane->marks[end] = end == RANGE_END ? span.to : span.from;
    }
}
