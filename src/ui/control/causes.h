/* The keys that follow waits on the time line. */
#pragma once

#include "ui/state/view.h"

/* One step, or with `to_root` all of them. */
void causes_follow_wait(struct view *view, int to_root);
void causes_toggle_path(struct view *view, int unused);
