/* Lets helper threads prepare batches ahead of the thread that takes them. The batches lie in the
 * caller's own places, which are used in turn. They are filled one at a time, refined side by side,
 * and taken in the order in which they were filled. */
#pragma once

#include "base/time.h"

#include <stdbool.h>
#include <stddef.h>

struct ring_setup {
    size_t helpers, places;
    bool (*fill)(void *context, size_t place); /* false for the last batch */
    void (*refine)(void *context, size_t place,
                   size_t thread); /* the taker is thread 0; may be NULL */
    void *context;
    bool taker_helps; /* whenever it would have to wait. It always does if there is no helper */
};

struct ring;

struct ring *ring_start(struct ring_setup setup);

/* Waits for the helpers. */
void ring_free(struct ring *ring);

/* Gives up the batch that was taken before, and sets the place of the next. False if that is not
 * ready within `patience`, which is endless if it is negative. It must not follow the last batch.
 */
bool ring_take(struct ring *ring, time_ns patience, size_t *place);
