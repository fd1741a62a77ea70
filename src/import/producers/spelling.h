/* What the name of a state says about it, whichever tool wrote it. */
#pragma once

#include "model/build/builder.h"

/* Gives a value its short name, role and operation. `alias` is the other word that the file has for
 * it, and may be empty. "PMPI_Allreduce", "MPI_Allreduce()", "MPI - AllReduce" and
 * "action_allReduce" are all OP_ALLREDUCE. */
void spell_value(struct builder *builder, uint32_t value, struct slice alias);

/* The same for a frame of a call stack that is known to be no MPI call, whatever its name. */
void spell_frame(struct builder *builder, uint32_t value);

/* The frames that stand for the tracer's own time. */
#define FLUSH_NAME "Buffer flush"
#define GAP_NAME "Measurement gap"

/* For a name that starts as MPI's own calls do. OP_NONE for any other. */
enum operation spelled_operation(struct slice name);

/* For a value that is known to stand for computing, whatever its name. */
void spell_computing(struct builder *builder, uint32_t value);
