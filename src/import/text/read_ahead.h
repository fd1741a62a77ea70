/* Hands over an input's lines in batches. A long input is read, decompressed and split on a thread
 * of its own, a few batches ahead of their use. */
#pragma once

#include "import/text/batch.h"

struct read_ahead;

/* The input is its own until it is freed. */
struct read_ahead *read_ahead_new(struct input *input, struct line_templates *templates,
                                  struct progress progress);
void read_ahead_free(struct read_ahead *ahead);

/* Valid until the next call, which must not follow a batch that ends the input. NULL if the
 * progress says to stop. */
struct batch *read_ahead_next(struct read_ahead *ahead);
