#include "ui/state/filtered_trace.h"

bool filtered_trace_make(struct filtered_trace *filtered, struct selection *selection)
{
    if (!selection)
        return false;
    const struct trace *trace = selection->trace;
    *filtered = (struct filtered_trace){.filter = selection->text,
                                        .selection = selection,
                                        .times = time_by_value_new(selection),
                                        .links = link_index_new(selection),
                                        .counts = counts_of_series(selection),
                                        .extent = selection_clip(selection, trace->span),
                                        .lane_track = NEW(uint32_t, trace_container_count(trace))};
    filtered->counts.states = time_by_value_state_count(filtered->times);
    filtered->sources = NEW(struct lane_source, trace_container_count(trace));
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        const struct container *container = trace_container(trace, id);
        filtered->lane_track[id] = time_by_value_lane_track(filtered->times, id);
        filtered->sources[container->position] = (struct lane_source){
            filtered->lane_track[id], selection_clip(selection, container->life)};
    }
    ARRAY_EACH (value, trace->used_values) {
        bool is_call = trace_value(trace, *value)->role == VALUE_CALL;
        filtered->has_ranks |= is_call;
        filtered->has_calls |= is_call && selection_has_value(selection, *value);
    }
    return true;
}

void filtered_trace_free(struct filtered_trace *filtered)
{

    link_index_free(filtered->links);
    time_by_value_free(filtered->times);
    selection_free(filtered->selection);

    memory_free(filtered->lane_track);
    memory_free(filtered->sources);
}

struct level_set filtered_trace_lane_levels(const struct filtered_trace *filtered,
                                            uint32_t container)
{
    if (filtered->lane_track[container] == NO_ID)
        return (struct level_set){0};
    const struct track *track =
        trace_track(filtered->selection->trace, filtered->lane_track[container]);
    return (struct level_set){track->levels.at, track->levels.count};
}

static double time_alive(const struct filtered_trace *filtered, uint32_t position, struct span span)
{
    struct span life = filtered->sources[position].life;
    return (double)MAX(0, MIN(life.to, span.to) - MAX(life.from, span.from));
}

struct mix filtered_trace_take_mix(const struct filtered_trace *filtered, double total)
{
    struct mix mix = {time_by_value_take(filtered->times), total, total};
    ARRAY_EACH (share, mix.shares)
        mix.gap -= share->time;
    return mix;
}

struct mix filtered_trace_mix(struct filtered_trace *filtered, struct lanes lanes, struct span span)
{
    double total = 0;
    for (uint32_t position = lanes.first; position < lanes.last; position++) {
        if (filtered->sources[position].track != NO_ID) {
            time_by_value_add_track(filtered->times, filtered->sources[position].track, span);
            total += time_alive(filtered, position, span);
        }
    }
    return filtered_trace_take_mix(filtered, total);
}

struct mix filtered_trace_level_mix(struct filtered_trace *filtered, uint32_t level,
                                    struct span span)
{
    const struct trace *trace = filtered->selection->trace;
    time_by_value_add_level(filtered->times, level, span);
    uint32_t container = trace_level_container(trace, level);
    return filtered_trace_take_mix(
        filtered, time_alive(filtered, trace_container(trace, container)->position, span));
}

struct mix mix_sorted_copy(struct mix mix)
{
    struct mix copy = mix;
    copy.shares.at = NEW(struct share, mix.shares.count);
    for (size_t i = 0; i < mix.shares.count; i++)
        copy.shares.at[i] = mix.shares.at[i];
    ARRAY_SORT(copy.shares, share_compare);
    return copy;
}

void mix_free(struct mix *copy)
{
    memory_free(copy->shares.at);
}
