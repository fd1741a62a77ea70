/* Puts a replay's deadlock into words. */
#pragma once

#include "import/replay/script/script.h"
#include "simulate/observer.h"

/* "for rank 3 to send (tag 7)" */
void deadlock_describe_wait(struct buffer *text, const struct stuck_rank *stuck);

/* What follows that: the cycle that the rank is in, or what became of its peer. */
void deadlock_describe_cause(struct buffer *text, const struct script *script,
                             const struct stuck_rank *ranks, int32_t rank);
