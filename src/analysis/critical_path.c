#include "analysis/critical_path.h"

#include "base/search.h"

/* A time for which a lane was held up by a peer. */
struct hold {
    struct span span;
    uint32_t peer;
};

/* The container's last wait that began before the time, or its last wake if that is later. The peer
 * is NO_ID if it has neither. */
static struct hold hold_before(const struct lane_waits *lane, time_ns at)
{
    size_t waits = SEARCH_ARRAY(lane->waiting, at);
    size_t wakes = SEARCH_ARRAY(lane->wakes, at + 1);
    struct hold hold = {{TIME_MIN, TIME_MIN}, NO_ID};
    if (waits > 0)
        hold = (struct hold){lane->waits.at[waits - 1].span, lane->waits.at[waits - 1].peer};
    if (wakes > 0 && lane->wakes.at[wakes - 1].at > hold.span.to)
        hold = (struct hold){{lane->wakes.at[wakes - 1].at - 1, lane->wakes.at[wakes - 1].at},
                             lane->wakes.at[wakes - 1].waker};
    return hold;
}

/* The lane that finishes last. A tie goes to the one whose last wait is longest ago. */
static uint32_t last_to_finish(const struct waits *waits, time_ns end)
{
    uint32_t last = NO_ID;
    struct span best = {TIME_MIN, TIME_MIN - 1};
    for (uint32_t position = 0; position < trace_container_count(waits->trace); position++) {
        uint32_t id = trace_container_at(waits->trace, position);
        if (waits->facts->containers[id].rank_lane != id &&
            !container_has_calls(waits->trace, trace_container(waits->trace, id)))
            continue;
        struct span unhindered = {hold_before(&waits->lanes[id], end).span.to,
                                  MIN(end, waits->graph->timelines[id].life.to)};
        if (unhindered.to > best.to || (unhindered.to == best.to && unhindered.from < best.from)) {
            best = unhindered;
            last = id;
        }
    }
    return last;
}

/* Skewed clocks can make ranks wait for one another at one instant. A wait that would close such a
 * loop stays on the path. */
static void walk_back(struct critical_path *path, const struct waits *waits)
{
    time_ns *left_at = NEW(time_ns, path->containers);
    for (size_t id = 0; id < path->containers; id++)
        left_at[id] = INT64_MAX;
    uint32_t container = last_to_finish(waits, path->span.to);
    for (time_ns now = path->span.to; now > path->span.from;) {
        struct hold hold = hold_before(&waits->lanes[container], now);
        if (hold.peer != NO_ID && left_at[container] == now)
            hold = hold_before(&waits->lanes[container], hold.span.from);
        time_ns from = CLAMP(hold.span.to, path->span.from, now);
        if (from < now)
            ARRAY_PUSH(path->legs, (struct leg){from, container});
        now = left_at[container] = from;
        container = hold.peer != NO_ID ? hold.peer : container;
    }
    memory_free(left_at);
}

struct critical_path critical_path_find(const struct waits *waits, struct span span)
{
    size_t containers = trace_container_count(waits->trace);
    struct critical_path path = {
        .span = span, .on_path = NEW(interval_set, containers), .containers = containers};
    if (waits->ranks.count > 0)
        walk_back(&path, waits);
    struct leg *legs = path.legs.at;
    size_t count = path.legs.count;
    for (size_t i = 0; i < count / 2; i++) {
        struct leg later = legs[i];
        legs[i] = legs[count - 1 - i];
        legs[count - 1 - i] = later;
    }
    for (size_t i = 0; i < count; i++)
        interval_set_add(&path.on_path[legs[i].container],
                         (struct span){legs[i].at, i + 1 < count ? legs[i + 1].at : span.to});
    return path;
}

struct index_range critical_path_legs(const struct critical_path *path, struct span span)
{
    return (struct index_range){SEARCH_ARRAY(path->legs, span.from),
                                SEARCH_ARRAY(path->legs, span.to)};
}

void critical_path_free(struct critical_path *path)
{
    for (size_t id = 0; id < path->containers; id++)
        ARRAY_FREE(path->on_path[id]);
    memory_free(path->on_path);
    ARRAY_FREE(path->legs);
    *path = (struct critical_path){0};
}
