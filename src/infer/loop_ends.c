/* Finds where a loop begins and ends in a trace without call stacks. */
#include "infer/loops.h"

#include "base/pair_map.h"

#include <math.h>

static bool is_like_another(const uint64_t *contents, size_t count, size_t own)
{
    enum { FARTHEST = 64 };
    size_t alike = 0;
    for (size_t i = own - MIN(own, (size_t)FARTHEST); i < MIN(count, own + FARTHEST); i++)
        alike += contents[i] == contents[own];
    return alike >= MIN((size_t)FEWEST_ROUNDS, count);
}

/* How many calls from there on, or back from there, are those of the usual round. */
static size_t match_round(const struct loops *s, size_t from, size_t usual, size_t length,
                          bool back)
{
    size_t count = 0;
    while (count < length && (back ? count < from : from + count < s->calls.count) &&
           s->calls.at[back ? from - 1 - count : from + count].symbol ==
               s->calls.at[back ? usual + length - 1 - count : usual + count].symbol)
        count++;
    return count;
}

/* From the first to the last of the calls around the loop that are like some of its first round. */
static struct index_range calls_around(const struct loops *s, const struct loop *loop)
{
    struct pair_map round = {0};
    struct index_range calls = {loop->marks.at[0], ARRAY_LAST(loop->marks)};
    for (size_t i = loop->marks.at[0]; i < loop->marks.at[1]; i++)
        *pair_map_at_wide(&round, s->calls.at[i].symbol) = 0;
    while (calls.first > 0 && loop->marks.at[0] - calls.first < 2 * loop->length &&
           pair_map_get_wide(&round, s->calls.at[calls.first - 1].symbol) != NO_ID)
        calls.first--;
    while (calls.last + 1 < s->calls.count &&
           calls.last - ARRAY_LAST(loop->marks) < 2 * loop->length &&
           pair_map_get_wide(&round, s->calls.at[calls.last].symbol) != NO_ID)
        calls.last++;
    pair_map_free(&round);
    return calls;
}

/* The first and last round of a pipeline lack some calls. They still count if the computing around
 * the loop is just that of one or two rounds. 0 if it is not. */
static size_t rounds_by_computing(const struct loops *s, const struct loop *loop)
{
    const double most_error = 0.05;
    size_t pieces = loop->marks.count - 1;
    struct index_range calls = calls_around(s, loop);
    double all = (double)(s->calls.at[calls.last].computing -
                          (calls.first > 0 ? s->calls.at[calls.first - 1].computing : 0));
    double rounds = all / loop_computing(s, loop, 0, pieces) * (double)pieces;
    return fabs(rounds - round(rounds)) <= most_error && rounds < (double)pieces + 2.5
               ? (size_t)round(rounds)
               : 0;
}

/* Without stacks, set-up and tear-down make the same calls as the loop. So most rounds must hold
 * the same calls, those at the ends that are like no others are dropped, and what matches a round
 * before and after the rest counts too. False if the rounds differ too much. */
bool loop_find_ends(const struct loops *s, struct loop *loop)
{
    size_t count = loop->marks.count - 1;
    uint32_t *marks = loop->marks.at;
    uint64_t *contents = NEW(uint64_t, count);
    struct index_range kept = {0, count};
    double share;
    for (size_t i = 0; i < count; i++)
        contents[i] = s->calls.at[marks[i + 1]].contents - s->calls.at[marks[i]].contents;
    uint64_t usual = majority(contents, count, &share);
    double usual_time = 0;
    for (size_t i = 0; i < count; i++)
        usual_time +=
            contents[i] == usual
                ? (double)(s->calls.at[marks[i + 1]].span.to - s->calls.at[marks[i]].span.to)
                : 0;
    loop->is_vague =
        share < least_alike || 2 * usual_time < (double)(s->calls.at[marks[count]].span.to -
                                                         s->calls.at[marks[0]].span.to);
    size_t model = 0;
    while (contents[model] != usual)
        model++;
    while (kept.first < model && !is_like_another(contents, count, kept.first))
        kept.first++;
    while (kept.last > model + 1 && contents[kept.last - 1] != usual &&
           !is_like_another(contents, count, kept.last - 1))
        kept.last--;
    memory_free(contents);
    loop->length = marks[model + 1] - marks[model];
    loop->before = match_round(s, marks[kept.first], marks[model], loop->length, true);
    loop->after = match_round(s, marks[kept.last], marks[model], loop->length, false);
    loop->marks.count = kept.last - kept.first + 1;
    memmove(marks, marks + kept.first, loop->marks.count * sizeof *marks);
    double ends = (double)(loop->before + loop->after) / (double)loop->length;
    loop->count = kept.last - kept.first + (size_t)(ends + (1 - least_alike) / 2);
    loop->count = MAX(loop->count, rounds_by_computing(s, loop));
    return 2 * share > 1;
}
