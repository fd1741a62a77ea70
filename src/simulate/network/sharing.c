#include "simulate/network/sharing.h"

#include "base/id.h"

#include <float.h>

/* Flows that end together but for rounding are ended together, which saves solving for each. */
static double nearly(double time)
{
    return time * (1 + 1e-15) + 1e-13;
}

uint32_t sharing_add_resource(struct sharing *sharing, double capacity, bool fatpipe)
{
    ARRAY_PUSH(sharing->resources, (struct resource){.capacity = capacity, .fatpipe = fatpipe});
    return (uint32_t)sharing->resources.count - 1;
}

static void mark_changed(struct sharing *s, uint32_t resource)
{
    if (!s->resources.at[resource].changed)
        ARRAY_PUSH(s->changed, resource);
    s->resources.at[resource].changed = true;
}

void sharing_start(struct sharing *sharing, const struct demand *demand, double work,
                   double efficiency, uint32_t owner)
{
    if (sharing->spare.count == 0) {
        ARRAY_PUSH(sharing->spare, (uint32_t)sharing->flows.count);
        ARRAY_PUSH(sharing->flows, (struct flow){0});
    }
    uint32_t id = sharing->spare.at[--sharing->spare.count];
    sharing->flows.at[id] = (struct flow){.demand = demand,
                                          .owner = owner,
                                          .efficiency = efficiency,
                                          .remaining = work,
                                          .finish = -1};
    for (size_t i = 0; i < demand->use_count; i++)
        ARRAY_PUSH(sharing->resources.at[demand->uses[i].resource].flows, id);
    mark_changed(sharing, demand->uses[0].resource); /* the others are connected to it */
}

static void reach_resource(struct sharing *s, uint32_t id)
{
    struct resource *resource = &s->resources.at[id];
    if (resource->round != s->round)
        ARRAY_PUSH(s->connected_resources, id);
    resource->round = s->round;
    resource->changed = false;
}

/* Ended flows leave the resource's list on the way. */
static void reach_flows(struct sharing *s, struct resource *resource)
{
    size_t kept = 0;
    ARRAY_EACH (id, resource->flows) {
        struct flow *flow = &s->flows.at[*id];
        if (!flow->demand)
            continue;
        resource->flows.at[kept++] = *id;
        if (flow->round == s->round)
            continue;
        flow->round = s->round;
        ARRAY_PUSH(s->connected_flows, *id);
        for (size_t i = 0; i < flow->demand->use_count; i++)
            reach_resource(s, flow->demand->uses[i].resource);
    }
    resource->flows.count = kept;
}

/* Only the first to end are scheduled: the rest will be solved again then. */
static void schedule(struct sharing *s, double now)
{
    double first = INFINITY;
    ARRAY_EACH (id, s->connected_flows) {
        struct flow *flow = &s->flows.at[*id];
        flow->finish =
            flow->remaining > 0 ? now + flow->remaining / (flow->share * flow->efficiency) : now;
        flow->finish = flow->finish < DBL_MAX ? flow->finish : DBL_MAX; /* it must still come due */
        first = fmin(first, flow->finish);
    }
    ARRAY_EACH (id, s->connected_flows)
        if (s->flows.at[*id].finish <= nearly(first))
            time_heap_add(&s->finishes, s->flows.at[*id].finish, *id);
}

static void solve_around(struct sharing *s, uint32_t resource, double now)
{
    s->round++;
    s->connected_flows.count = s->connected_resources.count = 0;
    reach_resource(s, resource);
    for (size_t i = 0; i < s->connected_resources.count; i++)
        reach_flows(s, &s->resources.at[s->connected_resources.at[i]]);
    ARRAY_EACH (id, s->connected_flows) {
        struct flow *flow = &s->flows.at[*id];
        flow->remaining -= flow->share * flow->efficiency * (now - flow->since);
        flow->since = now;
    }
    maxmin_solve(s);
    schedule(s, now);
}

/* Solving again leaves a flow's earlier entries behind. */
static double first_finish(struct sharing *s)
{
    while (s->finishes.items.count > 0) {
        const struct flow *flow = &s->flows.at[s->finishes.items.at[0].id];
        if (flow->demand && flow->finish == time_heap_first(&s->finishes))
            break;
        heap_pop(&s->finishes);
    }
    return time_heap_first(&s->finishes);
}

double sharing_next_finish(struct sharing *sharing, double now)
{
    ARRAY_EACH (id, sharing->changed)
        if (sharing->resources.at[*id].changed)
            solve_around(sharing, *id, now);
    ARRAY_EACH (id, sharing->ended) /* no resource lists them any more */
        ARRAY_PUSH(sharing->spare, *id);
    sharing->changed.count = sharing->ended.count = 0;
    return first_finish(sharing);
}

uint32_t sharing_take_finished(struct sharing *sharing, double now)
{
    if (first_finish(sharing) > nearly(now))
        return NO_ID;
    uint32_t id = time_heap_take(&sharing->finishes);
    struct flow *flow = &sharing->flows.at[id];
    for (size_t i = 0; i < flow->demand->use_count; i++)
        mark_changed(sharing, flow->demand->uses[i].resource);
    flow->demand = NULL;
    ARRAY_PUSH(sharing->ended, id);
    return flow->owner;
}

void sharing_free(struct sharing *sharing)
{
    ARRAY_EACH (resource, sharing->resources)
        ARRAY_FREE(resource->flows);
    ARRAY_FREE(sharing->resources);
    ARRAY_FREE(sharing->flows);
    ARRAY_FREE(sharing->changed);
    ARRAY_FREE(sharing->ended);
    ARRAY_FREE(sharing->spare);
    ARRAY_FREE(sharing->saturated);
    ARRAY_FREE(sharing->connected_flows);
    ARRAY_FREE(sharing->connected_resources);
    ARRAY_FREE(sharing->finishes.items);
    ARRAY_FREE(sharing->levels.items);
}
