#include "ui/state/scene.h"

#include "ui/state/viewport.h"

struct scene *scene_new(const struct link_order *order, const char *filter,
                        struct filter_error *err)
{
    const struct trace *trace = order->trace;
    struct selection *selection = selection_new(trace, filter, err);
    if (!selection)
        return NULL;
    struct scene *scene = NEW(struct scene, 1);
    *scene = (struct scene){.filter = memory_string(filter),
                            .selection = selection,
                            .times = time_by_value_new(selection),
                            .links = link_index_new(order, selection),
                            .counts = counts_of_series(selection),
                            .extent = selection_clip(selection, trace->span),
                            .lane_track = NEW(uint32_t, trace_container_count(trace))};
    scene->counts.states = time_by_value_state_count(scene->times);
    scene->sources = NEW(struct lane_source, trace_container_count(trace));
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        const struct container *container = trace_container(trace, id);
        scene->lane_track[id] = time_by_value_lane_track(scene->times, id);
        scene->sources[container->position] =
            (struct lane_source){scene->lane_track[id], selection_clip(selection, container->life)};
    }
    ARRAY_EACH (value, trace->used_values)
        scene->has_calls |= trace_value(trace, *value)->role == VALUE_CALL &&
                            selection_has_value(selection, *value);
    return scene;
}

void scene_free(struct scene *scene)
{
    if (!scene)
        return;
    link_index_free(scene->links);
    time_by_value_free(scene->times);
    selection_free(scene->selection);
    ARRAY_FREE(scene->profile);
    free(scene->lane_track);
    free(scene->sources);
    free(scene->filter);
    free(scene);
}

struct level_set scene_lane_levels(const struct scene *scene, uint32_t container)
{
    if (scene->lane_track[container] == NO_ID)
        return (struct level_set){0};
    const struct track *track = trace_track(scene->selection->trace, scene->lane_track[container]);
    return (struct level_set){track->levels.at, track->levels.count};
}

static double time_alive(const struct scene *scene, uint32_t position, struct span span)
{
    struct span life = scene->sources[position].life;
    return (double)MAX(0, MIN(life.to, span.to) - MAX(life.from, span.from));
}

static struct mix take_mix(const struct scene *scene, double total)
{
    struct mix mix = {time_by_value_take(scene->times), total, total};
    ARRAY_EACH (share, mix.shares)
        mix.gap -= share->time;
    return mix;
}

struct mix scene_mix(const struct scene *scene, struct lanes lanes, struct span span)
{
    double total = 0;
    for (uint32_t position = lanes.first; position < lanes.last; position++) {
        if (scene->sources[position].track != NO_ID) {
            time_by_value_add_track(scene->times, scene->sources[position].track, span);
            total += time_alive(scene, position, span);
        }
    }
    return take_mix(scene, total);
}

struct mix scene_level_mix(const struct scene *scene, uint32_t level, struct span span)
{
    const struct trace *trace = scene->selection->trace;
    time_by_value_add_level(scene->times, level, span);
    uint32_t container = trace_level_container(trace, level);
    return take_mix(scene, time_alive(scene, trace_container(trace, container)->position, span));
}

void scene_sort_mix(struct mix *mix)
{
    ARRAY_SORT(mix->shares, share_compare);
}

const double *scene_profile(struct scene *scene, int width)
{
    const struct trace *trace = scene->selection->trace;
    if (scene->profile.count == (size_t)width)
        return scene->profile.at;
    struct viewport whole = viewport_fit(scene->extent, width);
    scene->profile.count = 0;
    for (int column = 0; column < width; column++) {
        struct mix mix = scene_mix(scene, scene_all_lanes(scene), viewport_cell(whole, column));
        double busy = 0;
        ARRAY_EACH (share, mix.shares)
            if (!scene->has_calls || trace_value(trace, share->value)->role == VALUE_CALL)
                busy += share->time;
        ARRAY_PUSH(scene->profile, mix.total > 0 ? busy / mix.total : 0);
    }
    return scene->profile.at;
}
