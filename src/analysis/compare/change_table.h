/* One figure of both runs for each operation or rank. */
#pragma once

#include "analysis/compare/comparison.h"
#include "base/quantity.h"

struct change_row {
    char *name;
    double values[RUNS]; /* NAN where it is unknown */
};

/* The largest change first. */
typedef ARRAY(struct change_row) change_rows;

/* Times of the average lane. */
change_rows changes_by_operation(const struct comparison *comparison);

/* Each rank's waiting, or else its computing. */
change_rows changes_by_rank(const struct comparison *comparison, bool of_waiting);

void change_rows_free(change_rows *rows);

static inline double change_of(const struct change_row *row)
{
    return row->values[RUN_B] - row->values[RUN_A];
}
