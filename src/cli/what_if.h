/* Applies --what-if to a trace that was just read. */
#pragma once

#include "cli/options.h"

/* On failure the trace is unchanged. */
bool what_if_apply(struct trace *trace, const struct options *options, struct progress progress,
                   struct error *err);
