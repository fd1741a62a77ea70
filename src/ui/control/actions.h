/* The one table behind the keys, the help, the hint bar and the manual's list of keys. */
#pragma once

#include "ui/state/view.h"

enum { MOST_KEYS = 2 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered as the table reads */
struct action {
    const char *section;      /* set on the first action of each */
    uint32_t keys[MOST_KEYS]; /* unused ones are 0 */
    const char *help; /* NULL for the counterpart of the action before, which shares its line */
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

/* The line of an action that has help: "Left Right" and "Move in time (or h l)". */
void action_describe(const struct action *action, struct buffer *keys, struct buffer *help);
