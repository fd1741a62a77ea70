/* Gives a finished trace new times. */
#pragma once

#include "model/time_map.h"
#include "model/trace.h"

/* Marks it as predicted for those changes. Its guesses must have been made, and they stay. All else
 * that was worked out from its old times is void. */
void trace_warp(struct trace *trace, const struct time_maps *maps, const char *changes);
