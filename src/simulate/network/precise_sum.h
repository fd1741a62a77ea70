/* A running sum that keeps its rounding errors, so that taking a large term out again leaves the
 * small ones intact, however often that happens. A zeroed one is 0. */
#pragma once

struct precise_sum {
    double rounded, error;
};

static inline void precise_sum_add(struct precise_sum *sum, double term)
{
    double rounded = sum->rounded + term;
    double added = rounded - sum->rounded;
    sum->error += (sum->rounded - (rounded - added)) + (term - added);
    sum->rounded = rounded;
}

static inline double precise_sum_value(struct precise_sum sum)
{
    return sum.rounded + sum.error;
}
