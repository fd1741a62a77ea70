#include "analysis/critical_path.h"

#include "base/search.h"

/* The container's last wait that began before the time, or NULL. */
static const struct wait *wait_before(const struct timeline *line, time_ns at)
{
    size_t next = SEARCH_ARRAY(line->waiting, at);
    return next > 0 ? &line->waits.at[next - 1] : NULL;
}

/* Of ranks that finish together, the one that has gone longest without a wait. */
static uint32_t last_to_finish(const struct waits *waits, time_ns end)
{
    uint32_t last = NO_ID;
    struct span best = {TIME_MIN, TIME_MIN - 1};
    ARRAY_EACH (rank, waits->ranks) {
        const struct wait *wait = wait_before(&waits->timelines[*rank], end);
        struct span unhindered = {wait ? wait->span.to : TIME_MIN,
                                  MIN(end, waits->timelines[*rank].life.to)};
        if (unhindered.to > best.to || (unhindered.to == best.to && unhindered.from < best.from)) {
            best = unhindered;
            last = *rank;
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
        const struct timeline *line = &waits->timelines[container];
        const struct wait *wait = wait_before(line, now);
        if (wait && left_at[container] == now)
            wait = wait_before(line, wait->span.from);
        time_ns from = wait ? CLAMP(wait->span.to, path->span.from, now) : path->span.from;
        if (from < now)
            ARRAY_PUSH(path->legs, (struct leg){from, container});
        now = left_at[container] = from;
        container = wait ? wait->peer : container;
    }
    free(left_at);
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
    free(path->on_path);
    ARRAY_FREE(path->legs);
    *path = (struct critical_path){0};
}
