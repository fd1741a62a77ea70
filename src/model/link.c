#include "model/link.h"

static struct span reach_of_links(const void *rows, size_t count)
{
    struct span reach = {INT64_MAX, INT64_MIN};
    for (const struct link_row *link = rows; count > 0; count--, link++)
        reach = (struct span){MIN(reach.from, link->sent + MIN(link->flight, 0)),
                              MAX(reach.to, link->sent + MAX(link->flight, 0))};
    return reach;
}

/* A block stays open while one of its links waits for its second half. */
const struct row_layout link_layout = {.columns = LINK_COLUMNS,
                                       .row_size = sizeof(struct link_row),
                                       .offsets = {0, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52},
                                       .reach = reach_of_links,
                                       .is_sealed_by_owner = true};
