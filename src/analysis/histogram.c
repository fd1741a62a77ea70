#include "analysis/histogram.h"

#include <math.h>

/* Past this ratio of the longest to the mean, a linear scale would put nearly all in one bucket. */
enum { LONG_TAIL = 20 };

static double on_axis(const struct histogram *histogram, time_ns duration)
{
    return histogram->logarithmic ? log((double)duration + 1) : (double)duration;
}

time_ns histogram_duration(const struct histogram *histogram, double place)
{
    double low = on_axis(histogram, histogram->shortest);
    double at = low + place * (on_axis(histogram, histogram->longest) - low);
    return llround(histogram->logarithmic ? exp(at) - 1 : at);
}

/* Counts the states of one group, or all states if `group` is NO_ID. */
static void add_level(struct histogram *histogram, const struct selection *selection,
                      struct profile_groups *groups, const struct level *level, uint32_t group)
{
    double low = on_axis(histogram, histogram->shortest);
    double width = on_axis(histogram, histogram->longest) - low;
    struct index_range range = selection_window_states(selection, level);
    for (size_t i = range.first; i < range.last; i++) {
        if ((group != NO_ID && profile_group_of(groups, level, i) != group) ||
            !selection_has_state(selection, level, i))
            continue;
        double at =
            on_axis(histogram, span_length(selection_clip(selection, level_span(level, i))));
        int bucket = (int)((width > 0 ? (at - low) / width : 0.5) * histogram->buckets);
        histogram->counts[CLAMP(bucket, 0, histogram->buckets - 1)]++;
    }
}

struct histogram histogram_make(const struct selection *selection, struct profile_groups *groups,
                                const struct profile_row *row, int buckets)
{
    const struct trace *trace = selection->trace;
    bool by_rank = groups->axis == PROFILE_BY_RANK;
    struct histogram histogram = {.shortest = row->shortest,
                                  .longest = row->longest,
                                  .logarithmic =
                                      (double)row->longest > LONG_TAIL * profile_mean(row),
                                  .buckets = CLAMP(buckets, 1, MOST_BUCKETS)};
    for (uint32_t level = 0; level < trace_level_count(trace); level++) {
        uint32_t container = trace_level_container(trace, level);
        if (selection_has_container(selection, container) && (!by_rank || container == row->id))
            add_level(&histogram, selection, groups, trace_level(trace, level),
                      by_rank ? NO_ID : row->id);
    }
    return histogram;
}
