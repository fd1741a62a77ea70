/* The colour of each state, for the screen and for figures alike. */
#pragma once

#include "model/trace.h"
#include "palette/color.h"

enum { ALL_COLORS = 256 };

/* By value; the caller frees them. `available` is 8 or ALL_COLORS. With `trace_palette` the file's
 * own colours come before ours. */
color *value_colors(const struct trace *trace, int available, bool trace_palette);
