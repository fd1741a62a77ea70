/* Says where the rounds of a loop begin, which is seldom at its marks. */
#include "infer/loops.h"

#include "base/search.h"

#include <assert.h>

/* Whether such a call is made between the loop's first mark and its last. */
static bool is_of_loop(const struct loops *s, const struct loop *loop, size_t call)
{
    const id_list *calls = &s->symbols.at[s->calls.at[call].symbol].calls;
    size_t next = LOWER_BOUND(i, calls->count, calls->at[i] < loop->marks.at[0]);
    return next < calls->count && calls->at[next] <= ARRAY_LAST(loop->marks);
}

/* A round begins with the call that the loop began with: where the program jumps back. */
static id_list starts_by_stacks(const struct loops *s, const struct loop *loop)
{
    id_list starts = {0};
    uint32_t first = loop->marks.at[0];
    uint32_t end = ARRAY_LAST(loop->marks);
    while (first > 0 && is_of_loop(s, loop, first - 1))
        first--;
    while (end < s->calls.count && is_of_loop(s, loop, end))
        end++;
    const id_list *openers = &s->symbols.at[s->calls.at[first].symbol].calls;
    bool opens = s->calls.at[first].symbol == s->calls.at[loop->marks.at[0]].symbol;
    ARRAY_PUSH(starts, first);
    for (size_t k = 1; k < loop->count; k++) {
        size_t next = LOWER_BOUND(i, openers->count, openers->at[i] <= loop->marks.at[k - 1]);
        ARRAY_PUSH(starts, !opens && next < openers->count
                               ? MIN(openers->at[next], loop->marks.at[k])
                               : loop->marks.at[k]);
    }
    ARRAY_PUSH(starts, end);
    return starts;
}

/* The rounds are counted back from the end, since set-up is more often like them than tear-down. */
static id_list starts_by_offset(const struct loop *loop)
{
    id_list starts = {0};
    size_t marks = loop->marks.count;
    size_t back = loop->count >= marks ? loop->length - loop->after : 0;
    uint32_t earliest = loop->marks.at[0] - (uint32_t)loop->before;
    if (loop->count > marks)
        ARRAY_PUSH(starts, earliest);
    ARRAY_EACH (mark, loop->marks) {
        uint32_t start = MAX(*mark - MIN(*mark, (uint32_t)back), earliest);
        ARRAY_PUSH(starts, start);
        earliest = start;
    }
    if (loop->count >= marks)
        ARRAY_PUSH(starts, ARRAY_LAST(loop->marks) + (uint32_t)loop->after);
    return starts;
}

static struct span gap_before(const struct loops *s, size_t call)
{
    struct span gap = {call > 0 ? s->calls.at[call - 1].span.to : s->active.from,
                       call < s->calls.count ? s->calls.at[call].span.from : s->active.to};
    return (struct span){MIN(gap.from, gap.to), gap.to};
}

/* The computing between two rounds counts toward the later one. It counts toward the earlier one if
 * similar computing follows the last round, and is less like what precedes the first. */
edge_list loop_edges(const struct loops *loops, const struct loop *loop)
{
    id_list starts = loop->length > 0 ? starts_by_offset(loop) : starts_by_stacks(loops, loop);
    edge_list edges = {0};
    double gaps[4];
    assert(starts.at);
    for (size_t i = 0; i < 4; i++)
        gaps[i] =
            (double)span_length(gap_before(loops, starts.at[i < 2 ? i : starts.count + i - 4]));
    bool trails = (2 * gaps[0] < gaps[1] || gaps[0] > 2 * gaps[1]) && 2 * gaps[3] >= gaps[2] &&
                  (gaps[3] <= 2 * gaps[2] || gaps[0] < gaps[1]);
    ARRAY_EACH (start, starts)
        ARRAY_PUSH(edges,
                   MAX(trails ? gap_before(loops, *start).to : gap_before(loops, *start).from,
                       edges.count > 0 ? ARRAY_LAST(edges) : TIME_MIN));
    ARRAY_FREE(starts);
    return edges;
}
