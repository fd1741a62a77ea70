/* What each panel does with the keys. Its analysis is up to date when these are called. */
#pragma once

#include "ui/control/panel.h"

struct panel_keys {
    bool (*prepare)(struct view *view); /* false if it was stopped; may be NULL */
    void (*move)(struct view *view, int lines);
    bool (*pick)(struct view *view, int item); /* returns whether it was the current one already */
    void (*enter)(struct view *view);
    bool (*other)(struct view *view, uint32_t key); /* false if it has no use for it; may be NULL */
};

extern const struct panel_keys profile_keys, matrix_keys, findings_keys, problems_keys;

/* Adds the terms to the filter, and shows the time line. */
bool panel_narrow(struct view *view, const char *terms);

/* Makes `*current` the item. Returns whether it was already. */
static inline bool panel_pick(int *current, int item)
{
    bool again = *current == item;
    *current = item;
    return again;
}
