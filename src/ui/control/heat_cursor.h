/* Moving the cursor over a heat map. Each is false, doing nothing, if the pane shows states. */
#pragma once

#include "ui/state/pane.h"

/* With 0 rows it stays in its row, and only picks the lane that stands out there. */
bool heat_cursor_move(struct pane *pane, int rows);

/* To a line of the lanes. Of its two rows, one with a lane that stands out goes first. */
bool heat_cursor_point(struct pane *pane, int line);
