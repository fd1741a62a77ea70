#include "model/query/interval_set.h"

#include "base/search.h"

#include <assert.h>

void interval_set_add(interval_set *list, struct span span)
{
    if (span.from >= span.to)
        return;
    assert(list->count == 0 || ARRAY_LAST(*list).until <= span.from);
    time_ns before = list->count == 0 ? 0
                                      : ARRAY_LAST(*list).before +
                                            span_length(interval_span(&ARRAY_LAST(*list)));
    ARRAY_PUSH(*list, (struct interval){span.from, span.to, before});
}

/* The first interval that starts at or after the time, which is known not to lie before `from`.
 * Most spans hold few intervals, so the nearest are tried before all the rest. */
static size_t search_onwards(const interval_set *list, time_ns at, size_t from)
{
    enum { NEARBY = 4 };
    for (size_t i = from; i < from + NEARBY; i++)
        if (i == list->count || list->at[i].at >= at)
            return i;
    return SEARCH_ARRAY(*list, at);
}

/* `next` is the first interval that starts at or after the time. */
static time_ns time_before(const interval_set *list, time_ns at, size_t next)
{
    if (next == 0)
        return 0;
    const struct interval *last = &list->at[next - 1];
    return last->before + MIN(last->until, at) - last->at;
}

time_ns interval_set_time(const interval_set *list, struct span span)
{
    if (span.from >= span.to)
        return 0;
    size_t first = SEARCH_ARRAY(*list, span.from);
    return time_before(list, span.to, search_onwards(list, span.to, first)) -
           time_before(list, span.from, first);
}

struct index_range interval_set_within(const interval_set *list, struct span span)
{
    size_t first = SEARCH_ARRAY(*list, span.from);
    first -= first > 0 && list->at[first - 1].until > span.from;
    size_t last = span.from < span.to ? search_onwards(list, span.to, first) : first;
    return (struct index_range){first, last};
}

struct span interval_set_longest(const interval_set *list, struct span span)
{
    struct span longest = {span.to, span.to};
    struct index_range range = interval_set_within(list, span);
    for (size_t i = range.first; i < range.last; i++) {
        struct span piece = span_clip(interval_span(&list->at[i]), span);
        longest = span_length(piece) >= span_length(longest) ? piece : longest;
    }
    return longest;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct span *)left)->from, ((const struct span *)right)->from);
}

interval_set interval_set_of(span_list *spans)
{
    interval_set set = {0};
    ARRAY_SORT_IF_NEEDED(*spans, compare_starts);
    ARRAY_EACH (span, *spans)
        interval_set_add(
            &set, (struct span){MAX(span->from, set.count > 0 ? ARRAY_LAST(set).until : TIME_MIN),
                                span->to});
    ARRAY_FREE(*spans);
    return set;
}

void interval_set_narrow(interval_set *list, interval_set other, bool inside)
{
    interval_set kept = {0};
    ARRAY_EACH (interval, *list) {
        struct span rest = interval_span(interval);
        struct index_range range = interval_set_within(&other, rest);
        for (size_t i = range.first; i < range.last; i++) {
            struct span shared = span_clip(interval_span(&other.at[i]), rest);
            interval_set_add(&kept, inside ? shared : (struct span){rest.from, shared.from});
            rest.from = shared.to;
        }
        if (!inside)
            interval_set_add(&kept, rest);
    }
    ARRAY_FREE(*list);
    ARRAY_FREE(other);
    *list = kept;
}
