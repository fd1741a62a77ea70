#pragma once

#include <stddef.h>

/* The value that so large a share of the others does not exceed, rounded down: the median of two
 * is the lower. It reorders the values, and is 0 if there are none. */
double quantile(double *values, size_t count, double share);

/* Adds up values of 1 or more by their power of two. Zeroed, there are none. */
struct octaves {
    double sums[64], counts[64];
};

void octaves_add(struct octaves *octaves, double value);

/* The mean of the octave below which about that share of the whole sum lies. */
double octaves_quantile(const struct octaves *octaves, double share);
