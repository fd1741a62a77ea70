/* A row in a table of keys. The same rows drive the keys, the hint bar, the help, the man page and
 * the table in docs/viewer.md. */
#pragma once

#include "ui/screen/event.h"
#include "ui/state/app.h"

enum { MOST_KEYS = 2 };

/* Hints are written by rank, and by their order in the table within a rank. */
enum { HINT_FIRST = -1, HINT_LAST = 100 };

struct hint {
    const char *text; /* NULL if the key has no hint */
    int rank;
    bool names_counterpart; /* the next row's key is written too, as in "+ - zoom" */
    bool (*applies)(const struct pane *pane); /* NULL if it always does */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered as a row reads */
struct action {
    uint32_t keys[MOST_KEYS]; /* unused ones are 0 */
    const char *section;      /* a heading in the help, before this row */
    const char *help;
    bool is_counterpart; /* it shares the help of the row before, as Down does with Up */
    struct hint hint;
    /* A row has one of these two. With neither, it only gives a hint for a key bound elsewhere. */
    void (*run)(struct pane *pane, int argument);
    void (*run_in_app)(struct app *app, int argument);
    int argument;
};

struct action_table {
    const struct action *at;
    size_t count;
};

#define ACTION_TABLE(rows)                                                                         \
    {                                                                                              \
        rows, COUNT_OF(rows)                                                                       \
    }

static inline bool action_is_bound(const struct action *action)
{
    return action->run || action->run_in_app;
}
