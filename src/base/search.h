/* Binary search in anything sorted by time. */
#pragma once

#include "base/time.h"

/* The first of `count` items whose time is at least `at`. Times are `stride` bytes apart. */
static inline size_t search_time(const time_ns *first, size_t stride, size_t count, time_ns at)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const time_ns *)(const void *)((const char *)first + middle * stride) < at)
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

/* search_column, in time logarithmic in the distance past `hint` when the answer lies there. */
static inline size_t search_column_after(const time_ns *column, size_t count, time_ns at,
                                         size_t hint)
{
    if (hint > 0 && column[hint - 1] >= at)
        return search_column(column, hint, at);
    size_t step = 1;
    while (hint + step <= count && column[hint + step - 1] < at) {
        hint += step;
        step *= 2;
    }
    size_t rest = hint + step <= count ? step - 1 : count - hint;
    return hint + search_column(column + hint, rest, at);
}
