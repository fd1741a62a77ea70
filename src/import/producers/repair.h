/* Pairs again the messages whose keys SimGrid wrote wrongly: those of MPI_Sendrecv, of wildcard
 * receives, and of a replay's waitall.  */
#pragma once

#include "model/build/builder.h"

/* `trace` is what builder_end_input returned. */
void repair_links(struct builder *builder, const struct trace *trace, int64_t simgrid_version);
