#include "import/replay/platform/platform.h"

#include "import/replay/platform/cluster.h"
#include "import/replay/platform/paths.h"

struct platform *platform_new(void)
{
    struct platform *platform = NEW(struct platform, 1);
    ARRAY_PUSH(platform->zones, (struct zone){.node = NO_ID});
    platform_add_wire(platform, (struct wire){.fatpipe = true});
    return platform;
}

void platform_free(struct platform *platform)
{
    if (!platform)
        return;
    ARRAY_EACH (zone, platform->zones) {
        ARRAY_EACH (edge, zone->edges)
            ARRAY_FREE(edge->wires);
        ARRAY_FREE(zone->edges);
        ARRAY_FREE(zone->members);
        pair_map_free(&zone->edge_of);
        cluster_free(zone->cluster);
        paths_free(zone->paths);
    }
    ARRAY_FREE(platform->zones);
    ARRAY_FREE(platform->nodes);
    ARRAY_FREE(platform->wires);
    intern_free(&platform->names);
    free(platform);
}

uint32_t platform_add_node(struct platform *platform, uint32_t zone, struct slice name,
                           struct node node)
{
    uint32_t id = intern_add(&platform->names, name);
    if (id < platform->nodes.count)
        return NO_ID;
    node.zone = zone;
    node.vertex = (uint32_t)platform->zones.at[zone].members.count;
    ARRAY_PUSH(platform->zones.at[zone].members, id);
    ARRAY_PUSH(platform->nodes, node);
    return id;
}

uint32_t platform_add_zone(struct platform *platform, uint32_t parent, struct slice name,
                           enum routing routing)
{
    uint32_t zone = (uint32_t)platform->zones.count;
    uint32_t node =
        platform_add_node(platform, parent, name, (struct node){.kind = NODE_ZONE, .inner = zone});
    if (node == NO_ID)
        return NO_ID;
    ARRAY_PUSH(platform->zones, (struct zone){.node = node,
                                              .depth = platform->zones.at[parent].depth + 1,
                                              .routing = routing});
    return zone;
}

uint32_t platform_add_wire(struct platform *platform, struct wire wire)
{
    ARRAY_PUSH(platform->wires, wire);
    return (uint32_t)platform->wires.count - 1;
}

/* Old files declare both directions without saying that they are not symmetrical. */
bool platform_add_edge(struct platform *platform, uint32_t zone, struct edge edge)
{
    struct zone *owner = &platform->zones.at[zone];
    uint32_t *id = pair_map_at(&owner->edge_of, edge.from, edge.to);
    if (*id == NO_ID) {
        *id = (uint32_t)owner->edges.count;
        ARRAY_PUSH(owner->edges, edge);
        return true;
    }
    struct edge *known = &owner->edges.at[*id];
    bool allowed = edge.implied || known->implied;
    if (known->implied && !edge.implied) {
        ARRAY_FREE(known->wires);
        *known = edge;
    } else {
        ARRAY_FREE(edge.wires);
    }
    return allowed;
}

static uint32_t enclosing(const struct platform *platform, uint32_t node)
{
    return platform->zones.at[platform->nodes.at[node].zone].node;
}

bool platform_is_within(const struct platform *platform, uint32_t node, uint32_t outer)
{
    while (node != NO_ID && node != outer)
        node = enclosing(platform, node);
    return node == outer;
}

static uint32_t depth_of(const struct platform *platform, uint32_t node)
{
    return platform->zones.at[platform->nodes.at[node].zone].depth;
}

struct leg {
    uint32_t from, to;
};

typedef ARRAY(struct leg) legs;

/* Lifts both ends until they are members of one zone. */
static struct leg in_common_zone(const struct platform *platform, struct leg leg)
{
    while (platform->nodes.at[leg.from].zone != platform->nodes.at[leg.to].zone) {
        uint32_t *deeper =
            depth_of(platform, leg.from) > depth_of(platform, leg.to) ? &leg.from : &leg.to;
        *deeper = enclosing(platform, *deeper);
    }
    return leg;
}

/* Crosses the lowest common zone, and leaves the ways to and between its gateways for later. */
static bool route_leg(struct platform *platform, struct leg leg, wire_list *wires, legs *later)
{
    struct leg across = in_common_zone(platform, leg);
    struct zone *zone = &platform->zones.at[platform->nodes.at[across.from].zone];
    if (zone->cluster)
        return cluster_route(zone->cluster, platform, platform->nodes.at[leg.from].vertex,
                             platform->nodes.at[leg.to].vertex, wires);
    if (leg.from == leg.to && pair_map_get(&zone->edge_of, leg.from, leg.to) == NO_ID) {
        ARRAY_PUSH(*wires, LOOPBACK);
        return true;
    }
    uint32_t node = across.to;
    do {
        const struct edge *edge = paths_last_edge(platform, zone, across.from, node);
        if (!edge)
            return false;
        if (edge->exit != leg.to)
            ARRAY_PUSH(*later, (struct leg){edge->exit, leg.to});
        ARRAY_EACH (wire, edge->wires)
            ARRAY_PUSH(*wires, *wire);
        leg.to = edge->entry;
        node = edge->from;
    } while (node != across.from);
    if (leg.from != leg.to)
        ARRAY_PUSH(*later, leg);
    return true;
}

bool platform_route(struct platform *platform, uint32_t from, uint32_t to, wire_list *wires,
                    struct error *err)
{
    legs pending = {0};
    bool found = true;
    ARRAY_PUSH(pending, (struct leg){from, to});
    while (found && pending.count > 0) {
        struct leg leg = pending.at[--pending.count];
        found = route_leg(platform, leg, wires, &pending) ||
                error_set(err, "the platform has no route from %s to %s",
                          platform_name(platform, leg.from), platform_name(platform, leg.to));
    }
    ARRAY_FREE(pending);
    return found;
}
