#include "analysis/stretches.h"

#include "base/search.h"

void stretches_add(stretches *list, struct span span)
{
    if (span.from >= span.to)
        return;
    time_ns before = list->count == 0
                         ? 0
                         : ARRAY_LAST(*list).before + span_length(stretch_span(&ARRAY_LAST(*list)));
    ARRAY_PUSH(*list, (struct stretch){span.from, span.to, before});
}

static time_ns time_before(const stretches *list, time_ns at)
{
    size_t next = SEARCH_ARRAY(*list, at);
    if (next == 0)
        return 0;
    const struct stretch *last = &list->at[next - 1];
    return last->before + MIN(last->until, at) - last->at;
}

time_ns stretches_time(const stretches *list, struct span span)
{
    return span.from < span.to ? time_before(list, span.to) - time_before(list, span.from) : 0;
}

struct index_range stretches_within(const stretches *list, struct span span)
{
    size_t first = SEARCH_ARRAY(*list, span.from);
    first -= first > 0 && list->at[first - 1].until > span.from;
    size_t last = span.from < span.to ? SEARCH_ARRAY(*list, span.to) : first;
    return (struct index_range){first, last};
}

struct span stretches_longest(const stretches *list, struct span span)
{
    struct span longest = {span.to, span.to};
    struct index_range range = stretches_within(list, span);
    for (size_t i = range.first; i < range.last; i++) {
        struct span piece = span_clip(stretch_span(&list->at[i]), span);
        longest = span_length(piece) >= span_length(longest) ? piece : longest;
    }
    return longest;
}
