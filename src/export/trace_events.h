/* A selection as trace-event JSON, which Perfetto and chrome://tracing open. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

void trace_events_write(const struct selection *selection, struct output *output);
