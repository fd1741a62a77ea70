#include "model/build/run_end.h"

#include "base/pair_map.h"
#include "model/notes.h"

#include <assert.h>

enum { SEEN_INIT = 1, SEEN_FINALIZE = 2, SEEN_GAP = 4 };

struct rank_end {
    uint32_t container, seen;
};

typedef ARRAY(struct rank_end) rank_ends;

static uint32_t seen_in_track(const struct trace *trace, const struct track *track)
{
    uint32_t seen = 0;
    ARRAY_EACH (level, track->levels) {
        ARRAY_EACH (path, trace->levels.at[*level].paths) {
            const struct value *value = trace_value(trace, path->value);
            bool is_init = value->operation == OP_INIT || value->operation == OP_INIT_THREAD;
            seen |= (is_init ? SEEN_INIT : 0) |
                    (value->operation == OP_FINALIZE ? SEEN_FINALIZE : 0) |
                    (value->role == VALUE_GAP ? SEEN_GAP : 0);
        }
    }
    return seen;
}

/* A rank's threads count together. */
static rank_ends list_ranks(const struct trace *trace)
{
    rank_ends ranks = {0};
    struct pair_map place_of = {0};
    for (size_t position = 0; position < trace->containers.count; position++) {
        uint32_t id = trace->order[position];
        const struct container *container = trace_container(trace, id);
        if (!container_has_calls(trace, container))
            continue;
        bool has_rank = container->rank != NO_RANK;
        uint32_t *place =
            pair_map_at(&place_of, has_rank, has_rank ? (uint32_t)container->rank : id);
        if (*place == NO_ID) {
            *place = (uint32_t)ranks.count;
            ARRAY_PUSH(ranks, (struct rank_end){id, 0});
        }
        assert(ranks.at);
        ranks.at[*place].seen |= seen_in_track(trace, trace_track(trace, container->tracks.at[0]));
    }
    pair_map_free(&place_of);
    return ranks;
}

static void report(struct trace *trace, struct origin origin, uint32_t first, size_t count)
{
    struct buffer text = {0};
    buffer_add_text(&text, trace_lane_label(trace, first));
    if (count > 1)
        buffer_printf(&text, " and %s", decimal_format_amount(count - 1, "more rank").text);
    buffer_printf(&text,
                  " never %s Finalize, so the run was killed or stuck, or its trace is cut off",
                  count > 1 ? "reach" : "reaches");
    const char *kept = trace_name(trace, intern_add(&trace->names, buffer_slice(&text)));
    struct anomaly *anomaly = &trace->anomalies[ANOMALY_UNFINISHED];
    anomaly->count = 1;
    anomaly->first = (struct problem){.kind = ANOMALY_UNFINISHED,
                                      .origin = origin,
                                      .text = kept,
                                      .detail = kept,
                                      .container = first,
                                      .at = trace_container(trace, first)->life.to};
    ARRAY_PUSH(trace->problems, anomaly->first);
    buffer_free(&text);
}

/* A subset may have left Finalize out, and so may a tracer that was switched off. */
void run_end_check(struct trace *trace, struct origin origin, bool has_orderly_end)
{
    if (trace->subset || !trace_is_complete(trace))
        return;
    rank_ends ranks = list_ranks(trace);
    bool is_recorded = false;
    ARRAY_EACH (rank, ranks)
        is_recorded |= (rank->seen & SEEN_FINALIZE) != 0;
    size_t count = 0;
    uint32_t first = NO_ID;
    ARRAY_EACH (rank, ranks) {
        bool has_rank = trace_container(trace, rank->container)->rank != NO_RANK;
        if (((rank->seen & SEEN_INIT && !has_orderly_end) || (is_recorded && has_rank)) &&
            !(rank->seen & (SEEN_FINALIZE | SEEN_GAP)) && count++ == 0)
            first = rank->container;
    }
    if (count > 0)
        report(trace, origin, first, count);
    ARRAY_FREE(ranks);
}
