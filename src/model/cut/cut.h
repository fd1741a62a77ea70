/* Makes a trace of its own from a selection, as exporting it and reading that back would. */
#pragma once

#include "base/progress.h"
#include "model/query/selection.h"

/* The result is marked as a subset, and needs nothing of the original. Time and memory follow the
 * window. With a `scratch_folder`, a large result is kept in a nameless file there. */
struct trace *trace_cut(const struct selection *selection, const char *scratch_folder);

/* The same for a window, with all its ranks. NULL if the progress says to stop. */
struct trace *trace_cut_window(const struct trace *trace, struct span window,
                               struct progress progress);
