/* What the name of a state says about it, whichever tool wrote it. */
#pragma once

#include "model/build/builder.h"

/* Gives a value its short name, role and operation. `alias` is the other word that the file has for
 * it, and may be empty. "PMPI_Allreduce", "MPI_Allreduce()", "MPI - AllReduce" and
 * "action_allReduce" are all OP_ALLREDUCE. */
void infer_value_meaning(struct builder *builder, uint32_t value, struct slice alias);
