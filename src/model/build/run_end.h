/* Tells a run that did not end by its calls, whatever the format. */
#pragma once

#include "model/trace.h"

/* Adds a problem at `origin` if some rank never enters Finalize, though another does or, without
 * an orderly end, though it called Init. It looks at no state, so it costs little. */
void run_end_check(struct trace *trace, struct origin origin, bool has_orderly_end);
