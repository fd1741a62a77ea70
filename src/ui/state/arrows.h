/* Which messages have an arrow on screen. */
#pragma once

#include "ui/state/view.h"

/* No mode draws more than this, and past it they are not counted one by one. */
enum { MOST_ARROWS = 20000 };

struct arrows {
    ARRAY(uint32_t) links; /* empty if there are too many */
    uint64_t count;
    bool more; /* there may be more than the count */
};

/* The row on screen where the link has this end, or -1. */
int arrows_end_row(const struct view *view, const struct link *link, enum side side);

/* Links under way in the window with both ends on rows shown, and those with one end in view. */
struct arrows arrows_find(const struct view *view);

/* The container at one of the row's positions if its messages end on that row, else NO_ID. */
uint32_t arrows_container(const struct view *view, int row, uint32_t position);
