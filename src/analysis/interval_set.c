#include "analysis/interval_set.h"

#include "base/search.h"

void interval_set_add(interval_set *list, struct span span)
{
    if (span.from >= span.to)
        return;
    time_ns before = list->count == 0 ? 0
                                      : ARRAY_LAST(*list).before +
                                            span_length(interval_span(&ARRAY_LAST(*list)));
    ARRAY_PUSH(*list, (struct interval){span.from, span.to, before});
}

static time_ns time_before(const interval_set *list, time_ns at)
{
    size_t next = SEARCH_ARRAY(*list, at);
    if (next == 0)
        return 0;
    const struct interval *last = &list->at[next - 1];
    return last->before + MIN(last->until, at) - last->at;
}

time_ns interval_set_time(const interval_set *list, struct span span)
{
    return span.from < span.to ? time_before(list, span.to) - time_before(list, span.from) : 0;
}

struct index_range interval_set_within(const interval_set *list, struct span span)
{
    size_t first = SEARCH_ARRAY(*list, span.from);
    first -= first > 0 && list->at[first - 1].until > span.from;
    size_t last = span.from < span.to ? SEARCH_ARRAY(*list, span.to) : first;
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
