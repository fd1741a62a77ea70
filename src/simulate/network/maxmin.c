/* Weighted max-min fairness by progressive filling. A flow's share is a level over its penalty.
 * The level rises until it meets a resource's capacity or a flow's cap, which fixes those flows. */
#include "simulate/network/sharing.h"

/* In the heap of levels, an id is a resource's unless it has this bit. */
enum { CAP = 1 << 30 };

static double weight_on(const struct demand *demand, uint32_t resource)
{
    const struct use *use = demand->uses;
    while (use->resource != resource)
        use++;
    return use->weight;
}

static double level_of(const struct sharing *s, uint32_t id)
{
    const struct resource *resource = &s->resources.at[id];
    if (!resource->fatpipe)
        return resource->left > 0 && resource->usage > 0 ? resource->left / resource->usage : 0;
    double heaviest = 0;
    ARRAY_EACH (member, resource->flows) {
        const struct flow *flow = &s->flows.at[*member];
        if (!flow->fixed)
            heaviest = fmax(heaviest, weight_on(flow->demand, id) / flow->demand->penalty);
    }
    return resource->capacity / heaviest;
}

static void fix(struct sharing *s, struct flow *flow, double level)
{
    if (flow->fixed)
        return;
    const struct demand *demand = flow->demand;
    flow->fixed = true;
    flow->share = level / demand->penalty;
    for (const struct use *use = demand->uses; use < demand->uses + demand->use_count; use++) {
        struct resource *resource = &s->resources.at[use->resource];
        resource->left -= use->weight * flow->share;
        resource->usage -= use->weight / demand->penalty;
        resource->unfixed--;
    }
}

static void prepare(struct sharing *s)
{
    s->levels.items.count = 0;
    ARRAY_EACH (id, s->connected_resources) {
        struct resource *resource = &s->resources.at[*id];
        resource->left = resource->capacity;
        resource->usage = 0;
        resource->unfixed = resource->flows.count;
    }
    ARRAY_EACH (id, s->connected_flows) {
        const struct demand *demand = s->flows.at[*id].demand;
        s->flows.at[*id].fixed = false;
        for (const struct use *use = demand->uses; use < demand->uses + demand->use_count; use++)
            s->resources.at[use->resource].usage += use->weight / demand->penalty;
        time_heap_add(&s->levels, demand->cap * demand->penalty, *id | CAP);
    }
    ARRAY_EACH (id, s->connected_resources)
        if (s->resources.at[*id].unfixed > 0)
            time_heap_add(&s->levels, level_of(s, *id), *id);
}

/* Fixing other flows only raises a resource's level, so an outdated one is just put back. */
static void take_saturated(struct sharing *s, double level)
{
    s->saturated.count = 0;
    while (time_heap_first(&s->levels) == level && s->levels.items.count > 0 &&
           !(s->levels.items.at[0].id & CAP)) {
        uint32_t id = time_heap_take(&s->levels);
        if (s->resources.at[id].unfixed > 0 && level_of(s, id) > level)
            time_heap_add(&s->levels, level_of(s, id), id);
        else if (s->resources.at[id].unfixed > 0)
            ARRAY_PUSH(s->saturated, id);
    }
}

/* Resources that tie fill together, and before a cap. That matters because in SimGrid a fatpipe
 * that one flow fills holds back all its flows. */
void maxmin_solve(struct sharing *sharing)
{
    prepare(sharing);
    while (sharing->levels.items.count > 0) {
        double level = time_heap_first(&sharing->levels);
        if (sharing->levels.items.at[0].id & CAP) {
            fix(sharing, &sharing->flows.at[time_heap_take(&sharing->levels) - CAP], level);
            continue;
        }
        take_saturated(sharing, level);
        ARRAY_EACH (id, sharing->saturated)
            ARRAY_EACH (member, sharing->resources.at[*id].flows)
                fix(sharing, &sharing->flows.at[*member], level);
    }
}
