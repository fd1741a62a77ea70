/* Shares the locations among a few reading threads, and hands their batches to one builder in the
 * order of the locations, so the trace is the same however the threads are scheduled. */
#pragma once

#include "import/otf2/events.h"

struct streams;

/* The setup must outlive it. */
struct streams *streams_new(const struct event_setup *setup, const uint32_t *locations,
                            size_t count);

/* Valid until the next call. NULL after the last. */
const struct event_batch *streams_next(struct streams *streams);

/* It may be called before the last. */
void streams_free(struct streams *streams);
