/* The line that names the panels, and says which time the open one counts. */
#pragma once

#include "ui/paint/surface.h"

void tabs_paint(struct surface *surface);
