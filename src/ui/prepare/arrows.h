/* Which messages have an arrow on screen. */
#pragma once

#include "base/id_list.h"
#include "ui/prepare/arrow_pattern.h"
#include "ui/state/focus.h"

/* In the order in which they are painted. */
enum arrow_style {
    ARROW_PASSING, /* with neither end in the window: faint, and only between the lanes */
    ARROW_ORDINARY,
    ARROW_OF_LANE, /* the cursor's */
    ARROW_HIGHLIGHTED,
    ARROW_STYLES
};

/* Without gutters, an arrow of up to so many columns runs along its sender and then points straight
 * at its receiver. A longer one has to run along the receiver. */
enum { LONGEST_SIDESTEP = 8 };

typedef ARRAY(uint32_t) link_ids;

struct arrows {
    link_ids drawn[ARROW_STYLES];
    struct arrow_pattern pattern;
    id_list partners; /* the containers that the cursor's lane exchanges messages with, by id */
    uint64_t hidden;
    bool more_hidden; /* than were counted */
};

/* Of the links under way in the window, those with both ends on rows on screen, and those with one
 * end in view. The pane's arrow mode decides which of them are drawn. */
struct arrows arrows_choose(const struct pane *pane, const struct focus *focus);
void arrows_free(struct arrows *arrows);

/* The row on screen where the link has this end, or -1. */
int arrows_end_row(const struct pane *pane, const struct link *link, enum side side);
