/* What the files of the cut share. */
#pragma once

#include "model/build/builder_internal.h"
#include "model/cut/cut.h"
#include "model/query/cut_collectives.h"

/* What became of the states of one level that touch the window. */
struct moved_level {
    size_t first;
    struct table states; /* of state_refs */
};

struct cutter {
    const struct selection *selection;
    const struct trace *whole;
    struct builder *builder;
    uint32_t *container_of; /* by the whole trace's ids; NO_ID for one that is left out */
    struct pair_map set_of; /* likewise, for user fields */
    struct moved_level *levels;
    struct store *level_store;
    state_list cut_calls;
    struct progress progress;
    bool is_stopped;
};

/* In cut_definitions.c. Types, values, sites and communicators keep their ids. */
void cut_definitions(struct cutter *c);
uint32_t cut_fields(struct cutter *c, uint32_t set);
