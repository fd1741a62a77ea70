/* What all selected lanes did in a window, on screen or not, as the legend gives it. It is kept,
 * since it reads every lane and most keys leave it as it was. */
#pragma once

#include "ui/state/rows.h"

/* Zeroed, it holds nothing. */
struct overall_mix {
    struct mix mix;
    double *lives; /* by state type: the time of those lanes that show it */
    struct span window;
    bool is_draft; /* it goes by only some of the lanes */
};

/* It must be cleared whenever the filter or the rows change. */
void overall_mix_need(struct overall_mix *overall, const struct filtered_trace *filtered,
                      const struct rows *rows, struct span window, bool may_draft);
void overall_mix_clear(struct overall_mix *overall);
