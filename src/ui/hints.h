/* The last line of the screen: the focused pane's note, its marked range, or its main keys. */
#pragma once

#include "ui/paint/surface.h"

void hints_paint(struct surface *surface);
