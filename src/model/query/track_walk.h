/* Replays a track: each selected state opens, then the ones inside it, and then it closes. */
#pragma once

#include "model/query/selection.h"

struct track_walk {
    const struct selection *selection;
    const struct track *track;
    struct index_range *left; /* by depth: the states not yet opened */
    size_t open;

    struct state_ref state; /* of the current step */
    bool opens;
};

struct track_walk track_walk_begin(const struct selection *selection, uint32_t track);

/* Moves to the next step. False at the end. */
bool track_walk_next(struct track_walk *walk);

void track_walk_free(struct track_walk *walk);
