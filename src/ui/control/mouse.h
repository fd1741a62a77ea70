/* A click selects, a drag marks a range, and the wheel zooms, or over the labels scrolls. */
#pragma once

#include "ui/screen/event.h"
#include "ui/state/pane.h"

/* One notch of the wheel scrolls as far as it does in most terminals. */
enum { WHEEL_LINES = 3 };

/* For the time line. The position is counted from the corner of the pane. */
void mouse_handle(struct pane *pane, struct input_event event);
