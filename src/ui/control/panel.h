/* Switching between the time line and the other panels, and the keys of those. */
#pragma once

#include "ui/screen/event.h"
#include "ui/state/view.h"

void panel_next(struct view *view, int unused);

/* For the problems panel. False for a key that means what it does on the time line. */
bool panel_handle(struct view *view, struct input_event event);
