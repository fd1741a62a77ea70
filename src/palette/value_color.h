/* The colour of each state, for the screen and for figures alike. */
#pragma once

#include "model/trace.h"
#include "palette/color.h"

enum { ALL_COLORS = 256 };

/* Of what a chart does not name. */
enum { OTHER_COMPUTING = 244, OTHER_CALLS = 146 };

/* By value; the caller frees them. `available` is 8 or ALL_COLORS. With `trace_palette` the file's
 * own colours come before ours. */
color *value_colors(const struct trace *trace, int available, bool trace_palette);

/* The same for a trace that is shown beside `other`, so that a colour means the same in both. */
color *value_colors_beside(const struct trace *trace, const struct trace *other, int available,
                           bool trace_palette);

/* By value: the value of `other` with that name, whatever its letter case, or NO_ID. The caller
 * frees them. */
uint32_t *value_counterparts(const struct trace *trace, const struct trace *other);
