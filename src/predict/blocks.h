/* The sizes of a collective's messages, from the totals that a trace gives for each member. */
#pragma once

#include "infer/facts.h"

/* What a member sends to each peer that gets its data or, in a broadcast or scatter, what it
 * receives. Where that differs between peers it is their mean. Negative if the trace has no sizes.
 */
int64_t collective_block(const struct mpi_facts *facts, struct collective collective,
                         uint32_t member);

/* What a member sends or receives in all. Negative if the trace has no sizes. */
int64_t collective_total(const struct mpi_facts *facts, struct collective collective,
                         uint32_t member, enum side side);
