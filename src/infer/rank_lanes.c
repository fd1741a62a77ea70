/* Picks the container that stands for each rank in its collectives: the one with the most calls. */
#include "infer/steps.h"

#include "base/pair_map.h"

static uint64_t count_calls(const struct trace *trace, const struct container *container)
{
    uint64_t calls = 0;
    if (!container_has_calls(trace, container))
        return 0;
    ARRAY_EACH (id, trace_track(trace, container->tracks.at[0])->levels) {
        const struct level *level = trace_level(trace, *id);
        for (size_t i = 0; i < level_path_count(level); i++)
            if (trace_value(trace, level_path(level, i).value)->role == VALUE_CALL)
                calls += level_path(level, i).count;
    }
    return calls;
}

static bool is_call(enum operation operation)
{
    return operation != OP_NONE;
}

/* A container that makes calls but has no rank counts as a rank of its own. */
static uint32_t *choice_for(struct pair_map *choices, const struct trace *trace, uint32_t id)
{
    int32_t rank = trace_container(trace, id)->rank;
    return pair_map_at(choices, rank != NO_RANK, rank != NO_RANK ? (uint32_t)rank : id);
}

void infer_rank_lanes(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    (void)watch;
    struct pair_map choices = {0}; /* by rank: its index among the rank lanes */
    bool has_calls = trace_has_call(trace, is_call);
    for (size_t position = 0; has_calls && position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        uint64_t calls = count_calls(trace, container);
        if (calls == 0 && !(container->rank != NO_RANK && container->tracks.count > 0))
            continue;
        uint32_t *index = choice_for(&choices, trace, id);
        if (*index == NO_ID) {
            *index = (uint32_t)facts->rank_lanes.count;
            ARRAY_PUSH(facts->rank_lanes, id);
        } else if (calls >
                   count_calls(trace, trace_container(trace, facts->rank_lanes.at[*index]))) {
            facts->rank_lanes.at[*index] = id;
        }
    }
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        uint32_t index = has_calls ? *choice_for(&choices, trace, id) : NO_ID;
        facts->containers[id].rank_lane = index == NO_ID ? NO_ID : facts->rank_lanes.at[index];
        facts->containers[id].creator = NO_ID;
    }
    pair_map_free(&choices);
}
