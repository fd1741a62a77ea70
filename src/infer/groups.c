#include "infer/groups.h"

#include "base/pair_map.h"
#include "base/search.h"
#include "base/union_find.h"

static int compare_groups(const void *left, const void *right, void *trace)
{
    const struct grouped_call *a = left;
    const struct grouped_call *b = right;
    return a->group != b->group ? COMPARE(a->group, b->group)
                                : COMPARE(trace_container(trace, a->lane)->position,
                                          trace_container(trace, b->lane)->position);
}

void grouped_calls_sort(const struct trace *trace, grouped_calls *calls)
{
    if (calls->count > 1)
        qsort_r(calls->at, calls->count, sizeof *calls->at, compare_groups, (void *)trace);
}

static uint32_t place_of_end(const struct trace *trace, const struct pair_map *places,
                             struct link_half half)
{
    struct state_ref call = trace_call_around(trace, half.state);
    return state_exists(call) ? pair_map_get(places, call.level, call.index) : NO_ID;
}

bool group_by_messages(const struct trace *trace, grouped_calls *calls)
{
    struct pair_map places = {0};
    uint32_t *parents = union_find_new(calls->count);
    size_t joined = 0;
    for (uint32_t i = 0; i < calls->count; i++)
        *pair_map_at(&places, calls->at[i].call.level, calls->at[i].call.index) = i;
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        uint32_t sender = place_of_end(trace, &places, trace_link(trace, id).half[SEND]);
        uint32_t receiver = sender == NO_ID
                                ? NO_ID
                                : place_of_end(trace, &places, trace_link(trace, id).half[RECEIVE]);
        joined += receiver != NO_ID && union_find_join(parents, sender, receiver);
    }
    /* Union-find builds a group of n calls with n - 1 joins. If all groups have two calls or more,
     * there is at least one join for every second call. */
    bool has_groups = joined > 0 && 2 * joined + 1 >= calls->count;
    for (uint32_t i = 0; has_groups && i < calls->count; i++)
        calls->at[i].group = union_find_root(parents, i);
    if (has_groups)
        grouped_calls_sort(trace, calls);
    memory_free(parents);
    pair_map_free(&places);
    return has_groups;
}

static int compare_exits(const void *left, const void *right)
{
    const struct grouped_call *a = left;
    const struct grouped_call *b = right;
    return a->span.to != b->span.to ? COMPARE(a->span.to, b->span.to)
                                    : state_compare(a->call, b->call);
}

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const time_ns *)left, *(const time_ns *)right);
}

/* When the first rank leaves a collective, all its members have entered. A rank that is inside at
 * that moment, and leaves before any further rank enters, belongs to the same group. So does one
 * that leaves within about the length of the collective. */
static time_ns last_exit_of_group(const time_ns *entries, size_t count, time_ns first_exit)
{
    size_t next = search_column(entries, count, first_exit);
    time_ns length = next > 0 ? first_exit - entries[next - 1] : 0;
    return MAX(first_exit + MIN(length, TIME_MAX - first_exit),
               next < count ? entries[next] : TIME_MAX);
}

void group_by_times(const struct trace *trace, grouped_calls *calls)
{
    time_ns *entries = NEW(time_ns, calls->count);
    uint32_t *latest_group_of = memory_no_ids(trace_container_count(trace));
    for (size_t i = 0; i < calls->count; i++)
        entries[i] = calls->at[i].span.from;
    qsort(entries, calls->count, sizeof *entries, compare_times);
    ARRAY_SORT(*calls, compare_exits);
    for (uint32_t first = 0; first < calls->count; first++) {
        if (calls->at[first].group != NO_ID)
            continue;
        time_ns first_exit = calls->at[first].span.to;
        time_ns last_exit = last_exit_of_group(entries, calls->count, first_exit);
        for (struct grouped_call *each = calls->at + first;
             each < calls->at + calls->count && each->span.to <= last_exit; each++)
            if (each->group == NO_ID && each->span.from <= first_exit &&
                latest_group_of[each->lane] != first)
                latest_group_of[each->lane] = each->group = first;
    }
    grouped_calls_sort(trace, calls);
    memory_free(latest_group_of);
    memory_free(entries);
}
