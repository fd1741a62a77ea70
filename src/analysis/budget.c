#include "analysis/budget.h"

#include "base/memory_room.h"

/* The analysis of a program that blocks in most of its calls takes this much for each state and
 * link, and that much more for each call of a collective. A cut adds its own copy of the states and
 * links. docs/lanes.md has the measurements. */
enum { ANALYSIS_BYTES = 150, COLLECTIVE_BYTES = 240, CUT_BYTES = 30 };

/* So little always counts as fitting, which spares a small trace the question. */
enum { SURE_ROOM = 8 << 20 };

/* For what a cut takes whatever its size, such as the unused end of its store. */
enum { SPARE_ROOM = 8 << 20 };

static uint64_t collective_call_count(const struct trace *trace)
{
    uint64_t count = 0;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        const struct level *level = trace_level(trace, id);
        for (size_t i = 0; i < level_path_count(level); i++) {
            struct path path = level_path(level, i);
            count +=
                operation_is_collective(trace_value(trace, path.value)->operation) ? path.count : 0;
        }
    }
    return count;
}

struct analysis_budget analysis_budget_of(const struct trace *trace)
{
    uint64_t needed = ANALYSIS_BYTES * trace_record_count(trace) +
                      COLLECTIVE_BYTES * collective_call_count(trace);
    return (struct analysis_budget){needed, needed <= SURE_ROOM ? SURE_ROOM : memory_room()};
}

void analysis_budget_describe(struct buffer *out, struct analysis_budget budget)
{
    buffer_printf(out, "the analysis of the whole run needs about %s, and %s are free",
                  decimal_format_bytes((int64_t)budget.needed).text,
                  decimal_format_bytes((int64_t)budget.room).text);
}

/* Links are taken to be spread as the states are. */
static bool window_fits(const struct trace *trace, struct analysis_budget budget,
                        struct span window)
{
    uint64_t states = 0;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        struct index_range range = level_touching(trace_level(trace, id), window);
        states += range.last - range.first;
    }
    double share = (double)states / (double)MAX(trace->state_count, 1);
    uint64_t spare = MIN(budget.room / 2, (uint64_t)SPARE_ROOM);
    return share * (double)(budget.needed + CUT_BYTES * trace_record_count(trace)) <=
           (double)(budget.room - spare);
}

struct span analysis_margins(const struct trace *trace, struct span window)
{
    enum { MARGIN_IS_ONE_IN = 16 };
    window = span_clip(window, trace->span);
    time_ns margin = MAX(span_length(window), 0) / MARGIN_IS_ONE_IN;
    return span_clip((struct span){window.from - margin, MAX(window.from, window.to) + margin},
                     trace->span);
}

struct span analysis_window(const struct trace *trace, struct analysis_budget budget,
                            struct span window, time_ns anchor)
{
    enum { SHRINK_BY_ONE_IN = 4 };
    window = span_clip(window, trace->span);
    anchor = CLAMP(anchor, window.from, window.to);
    while (span_length(window) > (time_ns)4 * SHRINK_BY_ONE_IN &&
           !window_fits(trace, budget, window))
        window = (struct span){window.from + (anchor - window.from) / SHRINK_BY_ONE_IN,
                               window.to - (window.to - anchor) / SHRINK_BY_ONE_IN};
    return window;
}
