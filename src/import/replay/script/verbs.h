/* The names of the actions in a time-independent trace. */
#pragma once

#include "base/slice.h"
#include "simulate/action.h"

struct verb {
    const char *name;
    enum action_kind kind; /* decides its grammar too */
    enum operation call;
};

extern const struct verb verbs[];

/* In any letter case. NULL if there is none. */
const struct verb *verb_find(struct slice name);

/* The name under which a trace has this action. */
const char *verb_name(const struct action *action);

/* Whether only SimGrid 3.19 and earlier wrote it with these capitals. */
bool verb_is_spelled_the_old_way(struct slice name);
