/* Where the analysis of a run does not fit in memory, a window of it takes the run's place. */
#pragma once

#include "ui/state/app.h"

/* Call after a key. True if it asked for such an analysis, and can now be tried again. */
bool analysis_window_open(struct app *app);

/* Goes back to the whole run. */
void analysis_window_close(struct app *app);
