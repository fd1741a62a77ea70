/* Reads the focused pane's trace again. */
#pragma once

#include "ui/state/app.h"

/* It keeps the filter, the window and the cursor. */
void reload_trace(struct app *app, int unused);
