/* The last step of every importer. */
#pragma once

#include "import/import.h"
#include "import/producers/producers.h"
#include "model/build/builder.h"

/* What an importer knows about its file that bears on that step. */
struct finish_hints {
    const struct producer *producer;      /* NULL for our own simulator */
    bool states_ranks;                    /* so no name is taken for one */
    bool repair_links;                    /* keys that are known to be broken may be overruled */
    const struct import_options *options; /* unless NULL, clocks that disagree are aligned */
    bool has_separate_clocks;
    bool doubts_clocks;      /* though no message may show it */
    int64_t simgrid_version; /* 3032 for 3.32; 0 if unknown */
};

/* Finds the ranks, repairs the links and the clocks, and consumes the builder. */
struct trace *import_finish(struct builder *builder, struct finish_hints hints);
