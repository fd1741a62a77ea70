/* The keys that follow waits on the time line. */
#pragma once

#include "ui/state/pane.h"

/* Goes one step towards the root cause, or with `to_root` all the way. */
void causes_follow_wait(struct pane *pane, int to_root);
void causes_toggle_path(struct pane *pane, int unused);
