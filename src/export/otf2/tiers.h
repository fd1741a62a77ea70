/* Fits a selection's containers into OTF2's three tiers: nodes hold processes, which hold
 * locations. A location has one stack, so a container with several tracks takes several. */
#pragma once

#include "base/pair_map.h"
#include "export/ordered/call_marks.h"

struct exported_node {
    uint32_t container, parent; /* the latter is a node, or NO_ID for the first */
};

struct exported_process {
    uint32_t container; /* NO_ID for a rank that is only there as the root of a collective */
    uint32_t node, first_location;
    int32_t rank;
    uint32_t world_place; /* NO_ID if it has no rank and no message */
    bool is_accelerator;
    uint32_t creator; /* of an accelerator: the process that it works for, or NO_ID */
};

struct exported_location {
    uint32_t container; /* NO_ID as above */
    uint32_t process;
    uint32_t track; /* which of the container's, from 0. The first location takes all else too. */
    uint64_t events, first_tick, last_tick; /* these and the next are set when it is written */
    bool is_program;                        /* it has a ProgramBegin and a ProgramEnd */
};

struct tiers {
    ARRAY(struct exported_node) nodes;
    ARRAY(struct exported_process) processes;
    ARRAY(struct exported_location) locations;
    ARRAY(uint32_t) world; /* processes: by rank, and then those without */
    uint32_t *process_of;  /* by container; of an accelerator, that is its creator if it has one */
    struct pair_map process_of_rank; /* the first with that rank */
};

struct tiers tiers_make(const struct plan *plan);
void tiers_free(struct tiers *tiers);
