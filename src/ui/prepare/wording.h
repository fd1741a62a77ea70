/* Phrases that several parts of the screen share. */
#pragma once

#include "ui/state/focus.h"

/* What to call the time outside any selected state. */
const char *wording_gap(const struct filtered_trace *filtered);

/* "121.402 → 124.950 ms (3.548 ms)" */
void wording_add_span(struct buffer *out, struct span span);

/* "from rank-0", "to an unknown receiver" */
void wording_add_peer(struct buffer *out, const struct trace *trace, struct link_end end);
