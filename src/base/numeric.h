/* Small arithmetic helpers. The macros evaluate their arguments more than once. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN and MAX */

#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* -1, 0 or 1, as a comparison function returns. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Division towards minus infinity, by a positive divisor. */
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t ceil_divide(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor > 0);
}

/* The lowest 0 to 8 bytes of a number. */
static inline uint64_t low_bytes_mask(size_t bytes)
{
    static const uint64_t masks[] = {0,
                                     0xff,
                                     0xffff,
                                     0xffffff,
                                     0xffffffff,
                                     0xffffffffff,
                                     0xffffffffffff,
                                     0xffffffffffffff,
                                     0xffffffffffffffff};
    return masks[bytes];
}

/* 10 to the power of 0 to 18. */
static inline int64_t power_of_ten(int exponent)
{
    static const int64_t powers[] = {1,
                                     10,
                                     100,
                                     1000,
                                     10000,
                                     100000,
                                     1000000,
                                     10000000,
                                     100000000,
                                     1000000000,
                                     10000000000,
                                     100000000000,
                                     1000000000000,
                                     10000000000000,
                                     100000000000000,
                                     1000000000000000,
                                     10000000000000000,
                                     100000000000000000,
                                     1000000000000000000};
    return powers[exponent];
}

/* How many lanes to merge so that there are at most `bins`. It is a power of two if that wastes few
 * bins, since jobs are mostly laid out in those. */
static inline size_t bin_size(size_t lanes, size_t bins)
{
    if (lanes <= bins)
        return 1;
    size_t least = 1 + (lanes - 1) / bins;
    size_t round = 1;
    while (round < least)
        round *= 2;
    return round * 3 <= least * 4 ? round : MAX(least, 2);
}
