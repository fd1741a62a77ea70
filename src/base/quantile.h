#pragma once

#include <stddef.h>

/* The value that so large a share of the others does not exceed, rounded down: the median of two
 * is the lower. It reorders the values, and is 0 if there are none. */
double quantile(double *values, size_t count, double share);
