/* How many messages are sent or received in each column, on the rows on screen. */
#pragma once

#include "ui/state/pane.h"

struct traffic {
    uint64_t *total, *by_row; /* the latter has all columns of one row, then of the next */
    uint64_t most_in_total, most_in_a_row; /* at least 1 */
};

struct traffic traffic_count(const struct pane *pane);
void traffic_free(struct traffic *traffic);
