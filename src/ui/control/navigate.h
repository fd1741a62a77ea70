/* Moving the cursor, panning and zooming. `direction` is -1 or 1. */
#pragma once

#include "ui/state/view.h"

/* Call before a change that `u` should take back. */
void navigate_remember(struct view *view);
void navigate_undo(struct view *view, int unused);

/* Moves the cursor in time, dropping what was picked. */
void navigate_to_time(struct view *view, time_ns at);

void navigate_column(struct view *view, int direction);
void navigate_row(struct view *view, int direction);
void navigate_page(struct view *view, int direction);
void navigate_pan(struct view *view, int direction);
void navigate_to_edge(struct view *view, int direction);

/* Moves the window by `rows`, and the cursor only as far as it has to go along. */
void navigate_scroll(struct view *view, int rows);

void navigate_zoom(struct view *view, int direction);
void navigate_zoom_at(struct view *view, int direction, time_ns anchor);
void navigate_zoom_whole(struct view *view, int unused);
void navigate_zoom_to_selection(struct view *view, int unused);

/* Shows the span, with a margin. */
void navigate_fit(struct view *view, struct span span);

/* `end` is 0 for the range's start and 1 for its end. */
void navigate_mark(struct view *view, int end);
