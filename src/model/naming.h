/* What names say about MPI, whichever tool wrote them. */
#pragma once

#include "model/trace.h"

/* EZTrace's aliases say more than its names: STV_MPI_Send is called "Sending". */
#define EZTRACE_CALL_PREFIX "STV_MPI_"

/* The number in "rank-3", "rank3" or "P#3", else NO_RANK. */
int32_t naming_rank(const char *container_name);

/* Names that mean a rank only in their setting: StarPU's "3_mpict", prv2paje's "task-3" if its type
 * is TASK, and otf22paje's "t3" if it makes MPI calls. */
int32_t naming_rank_in_setting(const char *container_name, const char *type_name, bool makes_calls);

/* The part of the name after "PMPI_", "action_" and the like. */
const char *naming_short(const char *value_name);

/* What smpirun -replay calls every point-to-point call, and some collectives. */
#define SIMGRID_UNNAMED_CALL "kernel"

enum value_role naming_role(const char *value_name, const char *type_name);
