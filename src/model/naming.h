/* What names say about MPI, whichever tool wrote them. */
#pragma once

#include "model/trace.h"

/* The number in "rank-3", "rank3" or "P#3", else NO_RANK. */
int32_t naming_rank(const char *container_name);

/* The part of the name after "PMPI_", "action_" and the like. */
const char *naming_short(const char *value_name);

enum value_role naming_role(const char *value_name);
