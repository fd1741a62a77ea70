/* Switching between the time line and the other panels, and the keys that those share. */
#pragma once

#include "ui/screen/event.h"
#include "ui/state/view.h"

/* `direction` is -1 or 1. */
void panel_next(struct view *view, int direction);

/* Goes back to the time line if it is open already. */
void panel_toggle(struct view *view, int panel);

/* Makes what the panel and the overlays show, or if the user stops that, puts them away. Call
 * before painting. */
void panel_settle(struct view *view);

/* False for a key that means what it does on the time line. */
bool panel_handle(struct view *view, struct input_event event);
