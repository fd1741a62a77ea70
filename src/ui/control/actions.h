/* The one table behind the keys, the help, the hint bar and the manual's list of keys. */
#pragma once

#include "ui/state/view.h"

enum { MOST_KEYS = 3 };

struct action {
    const char *section;      /* set on the first action of each */
    uint32_t keys[MOST_KEYS]; /* unused ones are 0 */
    const char *help;
    void (*run)(struct view *view, int argument);
    int argument;
    const char *hint; /* its word in the hint bar; "" shares the next action's; or NULL */
    int hint_rank;    /* on a narrow screen the highest are dropped */
};

struct action_list {
    const struct action *at;
    size_t count;
};

struct action_list actions_all(void);

/* NULL for a key that is not bound. */
const struct action *actions_find(uint32_t key);

/* "Left h", with `separator` between the keys. */
void action_add_keys(struct buffer *out, const struct action *action, const char *separator);
