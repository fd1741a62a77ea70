/* The keys that follow waits on the time line. */
#pragma once

#include "ui/state/view.h"

void causes_follow_wait(struct view *view, int unused);
void causes_toggle_path(struct view *view, int unused);
