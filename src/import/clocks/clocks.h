/* Aligns the ranks' clocks where a trace shows that they disagree, whatever its format.
 * docs/analysis.md has the method. */
#pragma once

#include "import/finish.h"

/* Takes the trace, and returns it or one with corrected times. */
struct trace *clocks_align(struct trace *trace, struct finish_hints hints);
