/* The part of a run that matters to its speed. */
#pragma once

#include "model/trace.h"

/* From when the last rank leaves Init until the last enters Finalize. It needs no analysis. */
struct span trace_focus(const struct trace *trace);
