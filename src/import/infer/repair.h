/* Pairs again the messages whose keys SimGrid wrote wrongly: those of MPI_Sendrecv, of wildcard
 * receives, and of a replay's waitall.  */
#pragma once

#include "model/build/builder.h"

/* `trace` is what builder_end_input returned. */
void repair_links(struct builder *builder, const struct trace *trace, int64_t simgrid_version);
/* Whether it might, judged without the keys and calls of single links, which a load filter drops.
 * `odd_keys` says that some key had a negative part. */
bool repair_may_apply(const struct trace *trace, bool odd_keys);
