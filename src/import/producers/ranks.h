/* Which containers are ranks, going by their names. */
#pragma once

#include "model/build/builder.h"

/* The number in a name such as "rank-3", "rank3" or "P#3", or in StarPU's alias "3_mpict".
 * Otherwise NO_RANK. */
int32_t infer_rank_from_name(struct slice name, struct slice alias);

/* Gives ranks to the containers that have none yet, also by names that mean one only in their
 * setting. `trace` is what builder_end_input returned. */
void name_ranks(struct builder *builder, const struct trace *trace);
