/* The colour of each state, for the screen and for figures alike. */
#pragma once

#include "model/trace.h"
#include "palette/color.h"

enum { ALL_COLORS = 256 };

/* `available` is 8 or ALL_COLORS. With `trace_palette` the file's own colours come before ours. */
color value_color(const struct value *value, int available, bool trace_palette);
