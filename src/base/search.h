/* Binary search. */
#pragma once

#include "base/time.h"

/* The first index below `count` for which the condition on `index` is false, or else `count`. It
 * must be true of all before that one. */
#define LOWER_BOUND(index, count, is_before)                                                       \
    __extension__({                                                                                \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            size_t index = low_ + (high_ - low_) / 2;                                              \
            if (is_before)                                                                         \
                low_ = (index) + 1;                                                                \
            else                                                                                   \
                high_ = (index);                                                                   \
        }                                                                                          \
        low_;                                                                                      \
    })

static inline time_ns time_of_item(const time_ns *first, size_t stride, size_t item)
{
    return *(const time_ns *)(const void *)((const char *)first + item * stride);
}

/* The first of `count` items whose time is at least `at`. Times are `stride` bytes apart. */
static inline size_t search_time(const time_ns *first, size_t stride, size_t count, time_ns at)
{
    return LOWER_BOUND(i, count, time_of_item(first, stride, i) < at);
}

static inline size_t search_column(const time_ns *column, size_t count, time_ns at)
{
    return search_time(column, sizeof *column, count, at);
}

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

/* search_time, from where an even pace would put the time. Most runs keep one, and the search of a
 * long list is then spared most of its cache misses. */
static inline size_t search_time_paced(const time_ns *first, size_t stride, size_t count,
                                       time_ns at)
{
    time_ns last = time_of_item(first, stride, count - 1);
    if (at <= *first || at > last)
        return at <= *first ? 0 : count;
    double part =
        (double)((uint64_t)at - (uint64_t)*first) / (double)((uint64_t)last - (uint64_t)*first);
    return search_time_near(first, stride, count, at, (size_t)(part * (double)count));
}

/* The same for an ARRAY of structures with a member `at`, which may be empty. */
#define SEARCH_ARRAY(array, time)                                                                  \
    ((array).count ? search_time_paced(&(array).at->at, sizeof *(array).at, (array).count, time)   \
                   : 0)
