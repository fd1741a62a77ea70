/* SimGrid's habits that more than one importer or guess relies on. */
#pragma once

#include "model/trace.h"

/* The type of its messages. */
#define SIMGRID_LINK_TYPE "MPI_LINK"

enum { SIMGRID_ANY_TAG = -444 };

struct simgrid_key {
    int64_t ends[2], tag; /* by side */
};

/* From SimGrid 3.14 a link's key is source_destination_tag_counter. Older ones hold no tag. */
bool simgrid_split_key(struct slice text, struct simgrid_key *key);

/* The colour that SimGrid gives a state of this short name, or NO_RGB. */
uint32_t simgrid_rgb(const char *short_name);
