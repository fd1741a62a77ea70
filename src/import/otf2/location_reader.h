/* Reads locations one after the other, a batch at a time. Only one is open, so it holds one
 * descriptor and one chunk, however many there are. */
#pragma once

#include "import/otf2/events.h"

struct location_reader;

/* The setup and the list must outlive it. */
struct location_reader *location_reader_new(const struct event_setup *setup,
                                            const uint32_t *locations, size_t count);

/* Refills a zeroed or used batch. Each location gives at least one. False after the last. */
bool location_reader_fill(struct location_reader *reader, struct event_batch *batch);

void location_reader_free(struct location_reader *reader);
