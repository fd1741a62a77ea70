/* The one pass that guesses what a format does not state. Each guess is marked as one. */
#pragma once

#include "model/build/builder.h"

/* What an importer knows about its file that bears on the guesses. */
struct infer_hints {
    bool states_ranks;       /* so no name is taken for one */
    bool repair_links;       /* keys that are known to be broken may be overruled */
    int64_t simgrid_version; /* 3032 for 3.32; 0 if unknown */
};

/* Every importer ends with this, which consumes the builder. Ranks are found and links repaired at
 * once. The steps in steps.h wait until an analysis asks for the MPI facts. */
struct trace *infer_and_finish(struct builder *builder, struct infer_hints hints);

/* For a trace that needs no builder. They end with NULL. */
extern inference_step *const infer_steps[];
