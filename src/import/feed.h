/* Hands over an input's lines in batches. A long input is read, decompressed and split on a thread
 * of its own, a few batches ahead of their use. */
#pragma once

#include "import/batch.h"

struct feed;

/* The input is the feed's until that is freed. */
struct feed *feed_new(struct input *input, struct phrases *phrases, struct progress progress);
void feed_free(struct feed *feed);

/* Valid until the next call, which must not follow a batch that ends the input. NULL if the
 * progress says to stop. */
struct batch *feed_next(struct feed *feed);
