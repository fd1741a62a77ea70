/* Picks the container that stands for each rank in its collectives: the one with the most calls. */
#include "import/infer/steps.h"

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
void infer_rank_lanes(const struct trace *trace, struct mpi_facts *facts)
{
    if (!trace_has_call(trace, is_call))
        return;
    struct pair_map place_of = {0};
    uint64_t *most_calls = NEW(uint64_t, trace_container_count(trace)); /* by place */
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        uint64_t calls = count_calls(trace, container);
        bool ranked = container->rank != NO_RANK;
        if (calls == 0 && !(ranked && container->tracks.count > 0))
            continue;
        uint32_t *place = pair_map_at(&place_of, ranked, ranked ? (uint32_t)container->rank : id);
        if (*place == NO_ID) {
            *place = (uint32_t)facts->rank_lanes.count;
            ARRAY_PUSH(facts->rank_lanes, id);
            most_calls[*place] = calls;
        } else if (calls > most_calls[*place]) {
            facts->rank_lanes.at[*place] = id;
            most_calls[*place] = calls;
        }
    }
    free(most_calls);
    pair_map_free(&place_of);
}
