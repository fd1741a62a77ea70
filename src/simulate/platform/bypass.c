#include "simulate/platform/bypass.h"

#include "base/numeric.h"

typedef ARRAY(uint32_t) node_list;

bool bypass_add(struct zone *zone, struct edge edge)
{
    uint32_t *id = pair_map_at(&zone->bypass_of, edge.from, edge.to);
    if (*id != NO_ID) {
        ARRAY_FREE(edge.network_links);
        return false;
    }
    *id = (uint32_t)zone->bypasses.count;
    ARRAY_PUSH(zone->bypasses, edge);
    return true;
}

/* The zones between a node and `outer`, the innermost first. */
static node_list zones_around(const struct platform *platform, uint32_t node,
                              const struct zone *outer)
{
    node_list zones = {0};
    while ((node = platform_enclosing(platform, node)) != outer->node)
        ARRAY_PUSH(zones, node);
    return zones;
}

static uint32_t bypass_between(const struct zone *zone, const node_list *sources, size_t source,
                               const node_list *destinations, size_t destination)
{
    return source < sources->count && destination < destinations->count
               ? pair_map_get(&zone->bypass_of, sources->at[source], destinations->at[destination])
               : NO_ID;
}

/* SimGrid tries pairs of zones from the inside out. */
static uint32_t find_between_zones(const struct platform *platform, const struct zone *zone,
                                   uint32_t from, uint32_t to)
{
    node_list sources = zones_around(platform, from, zone);
    node_list destinations = zones_around(platform, to, zone);
    uint32_t id = NO_ID;
    for (size_t outer = 0; id == NO_ID && outer < MAX(sources.count, destinations.count); outer++) {
        for (size_t inner = 0; id == NO_ID && inner <= outer; inner++) {
            id = bypass_between(zone, &sources, inner, &destinations, outer);
            if (id == NO_ID)
                id = bypass_between(zone, &sources, outer, &destinations, inner);
        }
    }
    ARRAY_FREE(sources);
    ARRAY_FREE(destinations);
    return id;
}

const struct edge *bypass_find(const struct platform *platform, const struct zone *zone,
                               uint32_t from, uint32_t to)
{
    if (zone->bypasses.count == 0)
        return NULL;
    uint32_t id = platform->nodes.at[from].zone == platform->nodes.at[to].zone
                      ? pair_map_get(&zone->bypass_of, from, to)
                      : find_between_zones(platform, zone, from, to);
    return id == NO_ID ? NULL : &zone->bypasses.at[id];
}
