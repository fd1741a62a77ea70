/* A progress bar in a box, over whatever the grid holds. */
#pragma once

#include "base/progress_meter.h"
#include "ui/screen/theme.h"

void paint_progress(struct grid *grid, const struct theme *theme,
                    const struct progress_meter *meter, const char *subject, const char *hint);
