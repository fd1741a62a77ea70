/* A selection's profile or matrix as a table. */
#pragma once

#include "analysis/waits.h"
#include "model/query/selection.h"
#include "report/table.h"

enum stats_grouping {
    STATS_BY_OPERATION,
    STATS_BY_RANK,
    STATS_BY_PAIR,
    STATS_BY_PATH,
    STATS_BY_SITE,
    STATS_BY_ITERATION
};

void stats_write(struct buffer *out, const struct waits *waits, const struct selection *selection,
                 enum stats_grouping grouping, enum table_style style, struct progress progress);
