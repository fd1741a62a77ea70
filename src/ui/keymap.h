/* Which keys work in which panel, and how the help and the manuals list them. */
#pragma once

#include "ui/control/action.h"

/* The caller frees these. */
typedef ARRAY(struct action) keymap;

/* The keys that mean the same in every panel, with those that open a panel. */
keymap keymap_common(void);

/* A panel's own keys. All but the time line also get those that move in a list and go back. */
keymap keymap_of_panel(size_t panel);

/* NULL for a key that is not bound. */
const struct action *keymap_find(const keymap *keys, uint32_t key);

/* These add headings, and lines such as "Left Right" with "Move in time (or h l)". The first has
 * every key that works on the time line, and the second those of the other panels. */
void keymap_describe_time_line(struct key_value_list *list);
void keymap_describe_panels(struct key_value_list *list);
