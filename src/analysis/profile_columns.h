/* The figures of a profile: one table for the panel, its sorting, and `stats`. */
#pragma once

#include "analysis/profile.h"
#include "base/quantity.h"

enum { ONLY_FOR_SCRIPTS = -1 };

struct profile_column {
    const char *key;
    enum quantity quantity;
    bool comes_last; /* for scripts, whose earlier columns must stay where they are */
    double (*figure)(const struct profile_row *row);
    int importance[PROFILE_AXES]; /* by axis: 0 if it has no such column; a narrow screen keeps the
                                     highest */
};

struct profile_columns {
    const struct profile_column *at;
    size_t count;
};

struct profile_columns profile_columns(void);
