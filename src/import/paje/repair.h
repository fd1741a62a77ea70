/* Pairs again the messages whose keys SimGrid wrote wrongly: those of MPI_Sendrecv, of wildcard
 * receives, and of a replay's waitall. Call it before the builder finishes. */
#pragma once

#include "import/paje/producer.h"

void repair_links(struct builder *builder, const struct producer *producer);
/* Whether it might, judged without the keys and calls of single links, which a load filter drops.
 * `odd_keys` says that some key had a negative part. */
bool repair_may_apply(const struct trace *trace, bool odd_keys);
