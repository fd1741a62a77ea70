/* Finds selected states by time. */
#pragma once

#include "model/query/selection.h"

/* The levels to look in, outermost first: a track's, or a single one. */
struct level_set {
    const uint32_t *at;
    size_t count;
};

/* The innermost selected state that holds the instant, or NO_STATE. */
struct state_ref seek_state_at(const struct selection *selection, struct level_set levels,
                               time_ns at);

/* States are ordered by start, then by level, then by index. A bookmark is a place in that order:
 * a state, or with NO_STATE the point before all those that start at `at`. */
struct bookmark {
    time_ns at;
    struct state_ref state;
};

/* The nearest selected state after the bookmark (`direction` 1) or before it (-1), with NO_STATE
 * if there is none. `values`, unless NULL, says for each value whether it will do. */
struct bookmark seek_next_state(const struct selection *selection, struct level_set levels,
                                struct bookmark from, int direction, const bool *values);
