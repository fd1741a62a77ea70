/* Finds the threads that share a rank's work, as OpenMP's do, and when each is at work. Tracers
 * record their barriers. Samples only show a thread in the runtime, where it spins, or asleep. */
#include "graph/graph_internal.h"

#include <fnmatch.h>
#include <math.h>

enum { IN_RUNTIME = 1, IN_REGION = 2 };

static uint8_t sign_of(const struct value *value)
{
    static const char *const runtime[] = {
        "\\[libgomp*",    "\\[libomp*",   "\\[libiomp*", "gomp_*barrier*", "*kmp_*wait*",
        "*kmp_*barrier*", "*kmp_*yield*", "do_spin",     "do_wait",        "cpu_relax"};
    for (size_t i = 0; value->role == VALUE_FUNCTION && i < COUNT_OF(runtime); i++)
        if (fnmatch(runtime[i], value->name, 0) == 0)
            return IN_RUNTIME;
    return strstr(value->name, "_omp_fn") || strstr(value->name, "omp_outlined") ? IN_REGION : 0;
}

static bool meets_in_barriers(const struct mpi_facts *facts, uint32_t id)
{
    struct index_range waits = facts->containers[id].thread_waits;
    while (waits.first < waits.last && facts->thread_waits.at[waits.first].barrier == NO_ID)
        waits.first++;
    return waits.first < waits.last;
}

static const struct track *stack_of(const struct trace *trace, uint32_t id)
{
    return trace_track(trace, trace_container(trace, id)->tracks.at[0]);
}

static bool has_value(const struct trace *trace, uint32_t id, uint32_t value)
{
    ARRAY_EACH (level, stack_of(trace, id)->levels)
        for (size_t path = 0; path < level_path_count(trace_level(trace, *level)); path++)
            if (level_path(trace_level(trace, *level), path).value == value)
                return true;
    return false;
}

/* A thread's samples and its stack reach across short sleeps, which only its CPU time shows. It
 * consumes the set. */
static interval_set without_sleep(const struct trace *trace, uint32_t id, interval_set all)
{
    interval_set awake = {0};
    ARRAY_EACH (interval, all) {
        struct span span = interval_span(interval);
        double ready = trace_variable_time(trace, id, ON_CORE_TYPE, span) +
                       trace_variable_time(trace, id, WITHOUT_CORE_TYPE, span);
        span.to = ready < (double)span_length(span) ? span.from + llround(ready) : span.to;
        interval_set_add(&awake, span);
    }
    ARRAY_FREE(all);
    return awake;
}

/* A thread shares the work if it is seen in OpenMP, or spends much of the run in functions that the
 * rank's own lane has too. A library's helper does neither. */
static void find_sampled_work(struct graph_builder *b, uint32_t id, const uint8_t *signs)
{
    const double least_busy = 0.25;
    uint32_t rank_lane = b->facts->containers[id].rank_lane;
    struct timeline *line = &b->graph->timelines[id];
    span_list spans[2] = {0}; /* in the runtime, and in any state */
    double in_common = 0;
    ARRAY_EACH (level_id, stack_of(b->trace, id)->levels) {
        const struct level *level = trace_level(b->trace, *level_id);
        for (size_t i = 0; i < level_count(level); i++) {
            uint8_t sign = signs[level_value(level, i)];
            line->shares_work |= sign != 0;
            if (sign == IN_RUNTIME || level->depth == 0)
                ARRAY_PUSH(spans[sign != IN_RUNTIME], level_span(level, i));
            if (level->depth == 0 && !line->shares_work &&
                has_value(b->trace, rank_lane, level_value(level, i)))
                in_common += (double)span_length(level_span(level, i));
        }
    }
    line->shares_work |=
        in_common > least_busy * (double)span_length(b->graph->timelines[rank_lane].active);
    ARRAY_UNSHARE(line->working);
    interval_set_narrow(&line->working, interval_set_of(&spans[0]), false);
    interval_set_narrow(&line->working, interval_set_of(&spans[1]), true);
    line->working = without_sleep(b->trace, id, line->working);
    STORE_KEEP(b->graph->store, line->working);
}

/* Only a recording has CPU times, and none of OpenMP's own events. */
static bool is_sampled_thread(const struct graph_builder *b, uint32_t id)
{
    uint32_t rank_lane = b->facts->containers[id].rank_lane;
    if (rank_lane == NO_ID || trace_container(b->trace, id)->tracks.count == 0)
        return false;
    struct index_range threads = graph_threads_of(b->trace, rank_lane);
    return threads.last - threads.first > 1 &&
           !isnan(trace_variable_time(b->trace, id, ON_CORE_TYPE, b->trace->span));
}

void graph_find_workers(struct graph_builder *b)
{
    uint8_t *signs = NEW(uint8_t, trace_value_count(b->trace));
    ARRAY_EACH (value, b->trace->used_values)
        signs[*value] = sign_of(trace_value(b->trace, *value));
    for (uint32_t id = 0; id < trace_container_count(b->trace); id++) {
        struct timeline *line = &b->graph->timelines[id];
        line->working = line->computing;
        line->shares_work = meets_in_barriers(b->facts, id);
        if (!line->shares_work && is_sampled_thread(b, id))
            find_sampled_work(b, id, signs);
    }
    memory_free(signs);
}
