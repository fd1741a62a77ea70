/* A click selects, a drag marks a range, and the wheel zooms, or over the labels scrolls. */
#pragma once

#include "ui/screen/event.h"
#include "ui/state/view.h"

void mouse_handle(struct view *view, struct input_event event);
