#include "analysis/heat/ramp.h"

#include "base/search.h"

#include <math.h>

void ramp_add(ramp *list, struct span span, double rate)
{
    if (span.from >= span.to)
        return;
    ARRAY_PUSH(*list, (struct ramp_knot){.at = span.from, .rate = rate});
    ARRAY_PUSH(*list, (struct ramp_knot){.at = span.to, .rate = -rate});
}

static int compare_knots(const void *left, const void *right)
{
    return COMPARE(((const struct ramp_knot *)left)->at, ((const struct ramp_knot *)right)->at);
}

void ramp_finish(ramp *list)
{
    const double rounding = 1e-12; /* what is left when all rates have been taken away again */
    size_t kept = 0;
    struct ramp_knot last = {0};
    ARRAY_SORT_IF_NEEDED(*list, compare_knots);
    ARRAY_EACH (change, *list) {
        double rate = last.rate + change->rate;
        kept -= kept > 0 && last.at == change->at ? 1U : 0U;
        last =
            (struct ramp_knot){change->at, last.total + last.rate * (double)(change->at - last.at),
                               fabs(rate) < rounding ? 0 : rate};
        list->at[kept++] = last;
    }
    list->count = kept;
}

static double total_until(const ramp *list, time_ns at)
{
    size_t next = SEARCH_ARRAY(*list, at);
    return next == 0 ? 0
                     : list->at[next - 1].total +
                           list->at[next - 1].rate * (double)(at - list->at[next - 1].at);
}

double ramp_amount(const ramp *list, struct span span)
{
    return total_until(list, span.to) - total_until(list, span.from);
}
