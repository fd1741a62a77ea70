/* Until July 2025 Netgen sorted its events, and wrote every Push of an instant before any Pop. That
 * would nest a timer in the one that it follows. Later versions write them as they happened, and
 * the same lines then mean a timer of no length. Only the whole file tells which it is, so its
 * changes of state are held back until it is seen to be unsorted, or ends. */
#pragma once

#include "import/paje/definition.h"
#include "model/build/builder.h"

struct state_change {
    enum record_kind kind;
    struct record record;
    uint32_t value;
    struct origin origin;
};

/* Zeroed, it is ready. */
struct deferred_pushes {
    ARRAY(struct state_change) changes;
    bool is_unsorted;
};

/* Returns the state that it opens, or NO_STATE. */
struct state_ref state_change_apply(struct builder *builder, const struct state_change *change);

void deferred_add(struct deferred_pushes *deferred, struct builder *builder,
                  struct state_change change);

/* Applies what is held back, as from a sorted file. */
void deferred_flush(struct deferred_pushes *deferred, struct builder *builder);
