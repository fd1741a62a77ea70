/* Hands link halves to a thread that pairs and stores them, in the order that they came in, while
 * the builder's own thread goes on with the states. */
#pragma once

#include "model/build/builder_internal.h"

/* NULL if there is no core or no thread for it. The last two functions accept that. */
struct half_queue *half_queue_start(struct builder *builder);

void half_queue_add(struct half_queue *queue, const struct new_half *half, struct slice key);

/* Returns once all halves are paired. The links are then the caller's, until it adds another. */
void half_queue_drain(struct half_queue *queue);
void half_queue_finish(struct half_queue *queue);
