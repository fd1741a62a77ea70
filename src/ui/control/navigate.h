/* Moving the cursor, panning and zooming. `direction` is -1 or 1. */
#pragma once

#include "ui/state/pane.h"

/* Call before a change that `u` should take back. */
void navigate_remember(struct pane *pane);
void navigate_undo(struct pane *pane, int unused);

/* Moves the cursor in time, dropping what was picked. */
void navigate_to_time(struct pane *pane, time_ns at);

void navigate_column(struct pane *pane, int direction);
void navigate_row(struct pane *pane, int direction);
void navigate_page(struct pane *pane, int direction);
void navigate_pan(struct pane *pane, int direction);
void navigate_to_edge(struct pane *pane, int direction);

/* Moves the window by `rows`, and the cursor only as far as it has to go along. */
void navigate_scroll(struct pane *pane, int rows);

void navigate_zoom(struct pane *pane, int direction);
void navigate_zoom_at(struct pane *pane, int direction, time_ns anchor);
void navigate_zoom_whole(struct pane *pane, int unused);
void navigate_zoom_to_selection(struct pane *pane, int unused);

/* Shows the span, with a margin. */
void navigate_fit(struct pane *pane, struct span span);

/* `end` is an enum range_end. */
void navigate_mark(struct pane *pane, int end);
