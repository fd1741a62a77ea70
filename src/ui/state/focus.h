/* What the cursor is on. */
#pragma once

#include "ui/state/pane.h"

struct link_end {
    uint32_t link;
    enum side side; /* the one at the cursor */
};

struct focus {
    const struct row *row; /* NULL when there are no rows */
    uint32_t container;
    struct state_ref state;
    ARRAY(struct link_end) messages; /* of the state, or failing that of the cursor's cell */
    size_t current;                  /* the one that `m` follows */
    bool more_messages;              /* than are listed */
};

struct focus focus_find(const struct pane *pane);
void focus_free(struct focus *focus);

/* On several lanes at once, with nothing picked in any. */
static inline bool focus_is_on_group(const struct focus *focus)
{
    return row_is_group(focus->row) && !state_exists(focus->state) && focus->messages.count == 0;
}

/* The levels that hold the states of the cursor's row. */
struct level_set focus_levels(const struct pane *pane);

/* The time that the cursor's cell covers. */
struct span focus_cell(const struct pane *pane);

/* The events of the focused lane in that cell. */
struct index_range focus_events(const struct pane *pane, const struct focus *focus);
