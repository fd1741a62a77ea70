/* Tells when a Gantt chart has too many calls to say anything. */
#include "analysis/heat/heat.h"

/* The share of columns in which calls must start. Calls come in bursts, so counting calls alone
 * would turn a few iterations into a heat map. */
static const double least_busy_columns = 0.45;
static const double fewest_states_in_column = 2.5;

enum { MOST_SAMPLES = 5 };

static size_t states_starting(const struct trace *trace, const struct track *track,
                              struct span span)
{
    size_t count = 0;
    ARRAY_EACH (id, track->levels) {
        const struct level *level = trace_level(trace, *id);
        struct index_range range = level_touching(level, span);
        if (range.first < range.last)
            count += range.last - range.first -
                     (level_span(level, range.first).from < span.from ? 1U : 0U);
    }
    return count;
}

static bool is_crowded(const struct trace *trace, const struct track *track, struct span window,
                       int columns)
{
    time_ns cell = MAX(span_length(window) / columns, 1);
    int busy = 0;
    if ((double)states_starting(trace, track, window) < fewest_states_in_column * columns)
        return false;
    for (int column = 0; column < columns; column++)
        busy += states_starting(trace, track,
                                (struct span){window.from + column * cell,
                                              window.from + (column + 1) * cell - 1}) > 0;
    return busy >= least_busy_columns * columns;
}

bool heat_suits(const struct selection *selection, const struct time_by_value *times,
                struct span window, int columns)
{
    const struct trace *trace = selection->trace;
    uint32_t count = trace_container_count(trace);
    int votes = 0;
    for (uint32_t sample = 0, id = 0; id < count;
         id = MAX(id + 1, sample * (count / MOST_SAMPLES))) {
        uint32_t track = time_by_value_lane_track(times, id);
        if (track == NO_ID || !container_has_calls(trace, trace_container(trace, id)))
            continue;
        votes += is_crowded(trace, trace_track(trace, track), window, columns) ? 1 : -1;
        sample++;
    }
    return votes > 0;
}
