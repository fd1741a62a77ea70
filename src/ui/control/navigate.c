#include "ui/control/navigate.h"

#include "ui/state/focus.h"

void navigate_remember(struct view *view)
{
    ARRAY_PUSH(view->undo, (struct undo_entry){view->position, view->arrangement.fit_all});
}

static bool same_position(const struct position *a, const struct position *b)
{
    return a->viewport.first == b->viewport.first && a->viewport.cell == b->viewport.cell &&
           a->cursor.at == b->cursor.at && a->cursor.container == b->cursor.container &&
           state_equals(a->cursor.state, b->cursor.state);
}

void navigate_undo(struct view *view, int unused)
{
    (void)unused;
    while (view->undo.count > 0 &&
           same_position(&ARRAY_LAST(view->undo).position, &view->position) &&
           ARRAY_LAST(view->undo).fit_all == view->arrangement.fit_all)
        view->undo.count--;
    if (view->undo.count == 0) {
        view_note(view, false, "Nothing to undo.");
        return;
    }
    view->position = view->undo.at[--view->undo.count].position;
    view->arrangement.fit_all = view->undo.at[view->undo.count].fit_all;
    struct cursor *cursor = &view->position.cursor;
    if (!selection_has_container(view->filtered->selection, cursor->container)) {
        cursor->state = NO_STATE;
        cursor->link = NO_ID;
    }
    view_rearrange(view); /* the window may have had another size */
}

void navigate_to_time(struct view *view, time_ns at)
{
    struct cursor *cursor = &view->position.cursor;
    cursor->at = at;
    cursor->state = NO_STATE;
    cursor->link = NO_ID;
    view_reveal_cursor(view);
}

void navigate_column(struct view *view, int direction)
{
    struct viewport *viewport = &view->position.viewport;
    int column = viewport_column(*viewport, view->position.cursor.at) + direction;
    time_ns at = viewport_middle(*viewport, column);
    if (column < 0 || column >= viewport->width)
        viewport->first += direction;
    navigate_to_time(view, at);
}

void navigate_row(struct view *view, int direction)
{
    view_move_to_row(view, view_row_index(view) + direction);
}

void navigate_page(struct view *view, int direction)
{
    view->position.top += direction * view->layout.capacity;
    navigate_row(view, direction * view->layout.capacity);
}

void navigate_scroll(struct view *view, int rows)
{
    int capacity = view->layout.capacity;
    int top = CLAMP(view->position.top + rows, 0, (int)view->rows.list.count - capacity);
    int row = view_row_index(view);
    view->position.top = top;
    if (row < top || row >= top + capacity)
        view_move_to_row(view, CLAMP(row, top, top + capacity - 1));
}

void navigate_pan(struct view *view, int direction)
{
    struct viewport *viewport = &view->position.viewport;
    int columns = direction * (viewport->width / 4);
    navigate_remember(view);
    viewport->first += columns;
    navigate_to_time(view, view->position.cursor.at + columns * viewport->cell);
}

void navigate_to_edge(struct view *view, int direction)
{
    struct span extent = view->filtered->extent;
    navigate_remember(view);
    navigate_to_time(view, direction < 0 ? extent.from : MAX(extent.from, extent.to - 1));
}

void navigate_zoom_at(struct view *view, int direction, time_ns anchor)
{
    struct viewport viewport = view->position.viewport;
    if (direction > 0 && viewport.cell == 1)
        view_note(view, false, "One column is one nanosecond: this is the closest zoom.");
    navigate_remember(view);
    /* Halving rounds up, so that as many steps out lead back to the whole run. */
    time_ns cell = direction > 0 ? (viewport.cell + 1) / 2 : viewport.cell * 2;
    view_set_viewport(view, viewport_zoom(viewport, cell, anchor));
}

void navigate_zoom(struct view *view, int direction)
{
    navigate_zoom_at(view, direction, view->position.cursor.at);
}

void navigate_zoom_whole(struct view *view, int unused)
{
    (void)unused;
    navigate_remember(view);
    view_set_viewport(view, viewport_fit(view->filtered->extent, view->layout.lanes.width));
}

/* The state, with the far end of its current message. */
static bool focus_span(const struct view *view, struct span *span)
{
    struct focus focus = focus_find(view);
    bool found = state_exists(focus.state) || focus.messages.count > 0;
    *span = (struct span){view->position.cursor.at, view->position.cursor.at};
    if (state_exists(focus.state))
        *span = trace_state(view->trace, focus.state).span;
    for (size_t side = 0; side < 2 && focus.messages.count > 0; side++) {
        time_ns at = trace_link(view->trace, focus.messages.at[focus.current].link).half[side].at;
        *span = (struct span){MIN(span->from, at), MAX(span->to, at)};
    }
    focus_free(&focus);
    return found;
}

void navigate_fit(struct view *view, struct span span)
{
    int width = view->layout.lanes.width;
    /* An instant has no size to fit, so the view just comes closer. */
    time_ns margin =
        span.from < span.to ? span_length(span) / 8 : view->position.viewport.cell * (width / 16);
    margin = MAX(margin, width / 2 - span_length(span) / 2);
    span = span_clip((struct span){span.from - margin, span.to + margin}, view->filtered->extent);
    view_set_viewport(view, viewport_fit(span, width));
}

void navigate_zoom_to_selection(struct view *view, int unused)
{
    (void)unused;
    struct span span;
    if (!view_range(view, &span) && !focus_span(view, &span)) {
        view_note(view, false, "Nothing to zoom to: put the cursor on a state, or mark a range.");
        return;
    }
    navigate_remember(view);
    navigate_fit(view, span);
}

void navigate_mark(struct view *view, int end)
{
    const struct cursor *cursor = &view->position.cursor;
    view->marked[end] = true;
    view->marks[end] = cursor->at;
    if (state_exists(cursor->state)) { /* a state that was stepped to is marked by its exact edge */
        struct span span = trace_state(view->trace, cursor->state).span;
        view->marks[end] = end ? span.to : span.from;
    }
}
