/* Binary search in anything sorted by time. */
#pragma once

#include "base/time.h"

static inline time_ns time_of_item(const time_ns *first, size_t stride, size_t item)
{
    return *(const time_ns *)(const void *)((const char *)first + item * stride);
}

/* The first of `count` items whose time is at least `at`. Times are `stride` bytes apart. */
static inline size_t search_time(const time_ns *first, size_t stride, size_t count, time_ns at)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (time_of_item(first, stride, middle) < at)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static inline size_t search_column(const time_ns *column, size_t count, time_ns at)
{
    return search_time(column, sizeof *column, count, at);
}

/* The same for an ARRAY of structures with a member `at`. */
#define SEARCH_ARRAY(array, time)                                                                  \
    ((array).count ? search_time(&(array).at->at, sizeof *(array).at, (array).count, time) : 0)

/* search_time, in time logarithmic in how far off the guess is. */
static inline size_t search_time_near(const time_ns *first, size_t stride, size_t count, time_ns at,
                                      size_t guess)
{
    size_t low = guess < count ? guess : count;
    size_t high = low;
    for (size_t step = 1; low > 0 && time_of_item(first, stride, low - 1) >= at; step *= 2) {
        high = low - 1;
        low -= step < low ? step : low;
    }
    for (size_t step = 1; high < count && time_of_item(first, stride, high) < at; step *= 2) {
        low = high + 1;
        high += step < count - high ? step : count - high;
    }
    return low +
           search_time((const void *)((const char *)first + low * stride), stride, high - low, at);
}
