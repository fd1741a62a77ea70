/* Moving by the run's iterations. */
#pragma once

#include "ui/state/pane.h"

/* It keeps the zoom, and the cursor's place within an iteration. */
void iterations_step(struct pane *pane, int direction);

/* To the one of median length, or to the slowest. */
void iterations_zoom_to_extreme(struct pane *pane, int to_slowest);

/* False, with the reason, if the run has no such iteration. */
bool iterations_zoom_to(struct pane *pane, int64_t number, struct error *err);
