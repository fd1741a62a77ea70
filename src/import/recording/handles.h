/* Follows one rank's handles of communicators, windows and files.
 *
 * Ranks never agreed on numbers for them. A communicator is the same on two ranks if it has the
 * same parent and members, and is the same in the order of those that have, since MPI makes all
 * members create them in one order. */
#pragma once

#include "import/recording/loader.h"

struct rank_handle {
    uint32_t identity;
    struct index_range peers; /* among its members: those that ranks in calls refer to */
    uint32_t epoch_groups[2]; /* of a window: the identities of its last Start and Post, or NO_ID */
    ARRAY(uint32_t) targets;  /* of a window: the ranks to which transfers are under way */
};

struct rank_handles {
    struct recording_loader *loader;
    int32_t rank;
    struct pair_map index_of; /* by handle */
    ARRAY(struct rank_handle) all;
    struct pair_map
        made; /* how many the rank has made: by family and 0, and by members and 1 + kind */
    ARRAY(int32_t) members; /* of what is being defined */
};

struct rank_handles rank_handles_make(struct recording_loader *l, uint32_t rank);
void rank_handles_free(struct rank_handles *handles);

/* Takes a record of the kind MEMBERS or COMMUNICATOR. */
void rank_handles_define(struct rank_handles *handles, const struct call_record *record);

/* The identity of the group whose members were just given, for an epoch of the window. */
uint32_t rank_handles_take_group(struct rank_handles *handles, const struct rank_handle *window);

/* NULL if the rank never defined it. Valid until the next definition. */
struct rank_handle *rank_handles_find(const struct rank_handles *handles, int64_t handle);

/* The rank in the world, or NO_ID. */
uint32_t rank_handles_peer(const struct rank_handles *handles, const struct rank_handle *handle,
                           int64_t peer);

/* Its id in the trace. */
uint32_t communicator_id(struct recording_loader *l, uint32_t identity);
