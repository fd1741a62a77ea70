/* Finds the call site at which some sort of time adds up to most. */
#include "analysis/findings/search.h"

#include "base/parallel.h"
#include "model/query/site.h"

#include <assert.h>

static int compare_sums(const void *left, const void *right)
{
    const struct call_sum *a = left;
    const struct call_sum *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->stage, b->stage);
}

void call_sums_add(call_sums *sums, struct pair_map *index_of, const struct search *s,
                   uint32_t stage, double time)
{
    const struct stage *own = &s->graph->stages.at[stage];
    uint32_t *index = pair_map_at(index_of, own->operation, site_shared_id(s->trace, own->call));
    if (*index == NO_ID) {
        *index = (uint32_t)sums->count;
        ARRAY_PUSH(*sums, (struct call_sum){0});
    }
    assert(sums->at);
    struct call_sum *sum = &sums->at[*index];
    *sum = (struct call_sum){sum->time + time, fmax(sum->longest, time), sum->count + 1,
                             time > sum->longest ? stage : sum->stage};
}

void call_sums_finish(call_sums *sums, struct pair_map *index_of)
{
    pair_map_free(index_of);
    ARRAY_SORT(*sums, compare_sums);
}

struct weighing {
    const struct search *search;
    stage_weight *weigh;
    size_t first;
    double *times;
};

static void weigh_stages(void *context, size_t first, size_t last)
{
    const struct weighing *w = context;
    for (size_t i = first; i < last; i++)
        w->times[i] = is_call_in_focus(w->search, &w->search->graph->stages.at[w->first + i])
                          ? w->weigh(w->search, w->first + i)
                          : 0;
}

struct weighed_calls weighed_calls_begin(const struct search *s, stage_weight *weigh)
{
    return (struct weighed_calls){.search = s, .weigh = weigh, .stage = NO_ID};
}

bool weighed_calls_next(struct weighed_calls *calls)
{
    enum { WEIGHED_AT_ONCE = 1 << 17 };
    const struct search *s = calls->search;
    while (++calls->stage < s->graph->first_meeting) {
        if (calls->stage % WEIGHED_AT_ONCE == 0) {
            size_t count = MIN(s->graph->first_meeting - calls->stage, (uint32_t)WEIGHED_AT_ONCE);
            calls->times = calls->times ? calls->times : NEW(double, count);
            parallel_ranges(&(struct watch){.parts = 1}, count, weigh_stages,
                            &(struct weighing){s, calls->weigh, calls->stage, calls->times});
        }
        calls->time = calls->times[calls->stage % WEIGHED_AT_ONCE];
        if (calls->time > 0)
            return true;
    }
    memory_free(calls->times);
    return false;
}

call_sums sum_calls(const struct search *s, stage_weight *weigh)
{
    struct pair_map index_of = {0};
    call_sums sums = {0};
    for (struct weighed_calls call = weighed_calls_begin(s, weigh); weighed_calls_next(&call);)
        call_sums_add(&sums, &index_of, s, call.stage, call.time);
    call_sums_finish(&sums, &index_of);
    return sums;
}

void place_at_stage(const struct search *s, struct finding *finding, uint32_t stage)
{
    const struct stage *own = &s->graph->stages.at[stage];
    place_finding(
        s, finding,
        (struct trace_location){graph_container_of(s->graph, stage), own->span, own->call});
}

struct call_sum place_at_calls(const struct search *s, struct finding *finding, stage_weight *weigh)
{
    call_sums sums = sum_calls(s, weigh);
    struct call_sum largest = sums.count > 0 ? sums.at[0] : (struct call_sum){0};
    finding->weigh = weigh;
    if (sums.count > 0)
        place_at_stage(s, finding, largest.stage);
    ARRAY_FREE(sums);
    return largest;
}

double transfer_of(const struct search *s, size_t stage)
{
    return s->graph->stages.at[stage].purpose == FOR_TRANSFER ? graph_transfer_time(s->graph, stage)
                                                              : 0;
}

double waiting_of(const struct search *s, size_t stage)
{
    return (double)span_length(s->graph->stages.at[stage].span) -
           graph_transfer_time(s->graph, stage);
}

int64_t bytes_of(const struct search *s, size_t stage)
{
    struct index_range range = graph_dependencies(s->graph, stage);
    struct call_details details =
        operation_is_collective(s->graph->stages.at[stage].operation)
            ? trace_call_details(s->trace, s->graph->stages.at[stage].call)
            : NO_CALL_DETAILS;
    int64_t bytes = details.has_sizes ? MAX(details.bytes[SEND], details.bytes[RECEIVE]) : -1;
    for (size_t i = range.first; i < range.last; i++) {
        int64_t own = graph_bytes(s->graph, &s->graph->dependencies.at[i]);
        bytes = MAX(bytes, own);
    }
    return bytes;
}
