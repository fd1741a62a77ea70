#include "simulate/platform/platform.h"

#include "simulate/platform/cluster.h"
#include "simulate/platform/paths.h"

struct platform *platform_new(void)
{
    struct platform *platform = NEW(struct platform, 1);
    ARRAY_PUSH(platform->zones, (struct zone){.node = NO_ID});
    platform_add_network_link(platform, (struct network_link){.fatpipe = true});
    return platform;
}

void platform_free(struct platform *platform)
{
    if (!platform)
        return;
    ARRAY_EACH (zone, platform->zones) {
        ARRAY_EACH (edge, zone->edges)
            ARRAY_FREE(edge->network_links);
        ARRAY_FREE(zone->edges);
        ARRAY_FREE(zone->members);
        pair_map_free(&zone->edge_of);
        cluster_free(zone->cluster);
        paths_free(zone->paths);
    }
    ARRAY_FREE(platform->zones);
    ARRAY_FREE(platform->nodes);
    ARRAY_FREE(platform->network_links);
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

uint32_t platform_add_network_link(struct platform *platform, struct network_link network_link)
{
    ARRAY_PUSH(platform->network_links, network_link);
    return (uint32_t)platform->network_links.count - 1;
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
        ARRAY_FREE(known->network_links);
        *known = edge;
    } else {
        ARRAY_FREE(edge.network_links);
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

static void add_latencies(struct route *route, const struct platform *platform,
                          const network_link_list *network_links, size_t first)
{
    for (size_t i = first; i < network_links->count; i++)
        route->latency += platform->network_links.at[network_links->at[i]].latency;
}

/* The edges between two members of a zone, last first. Leaves none if there is no way. */
static void trace_back(struct platform *platform, struct zone *zone, struct leg across,
                       network_link_list *edges)
{
    do {
        const struct edge *edge = paths_last_edge(platform, zone, across.from, across.to);
        if (!edge) {
            edges->count = 0;
            return;
        }
        ARRAY_PUSH(*edges, (uint32_t)(edge - zone->edges.at));
        across.to = edge->from;
    } while (across.to != across.from);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as zones nest, which libxml2 limits */
static bool follow_edges(struct platform *platform, const struct zone *zone,
                         const network_link_list *edges, struct leg leg, struct route *route,
                         struct error *err)
{
    for (size_t i = 0; i < edges->count; i++)
        add_latencies(
            route, platform,
            &zone->edges.at[edges->at[zone->routing == ROUTING_DIJKSTRA ? i : edges->count - 1 - i]]
                 .network_links,
            0);
    for (size_t i = edges->count; i-- > 0;) {
        const struct edge *edge = &zone->edges.at[edges->at[i]];
        if (leg.from != edge->entry && !platform_route(platform, leg.from, edge->entry, route, err))
            return false;
        for (size_t k = 0; k < edge->network_links.count; k++)
            ARRAY_PUSH(
                route->network_links,
                edge->network_links
                    .at[zone->routing == ROUTING_DIJKSTRA ? edge->network_links.count - 1 - k : k]);
        leg.from = edge->exit;
    }
    return leg.from == leg.to || platform_route(platform, leg.from, leg.to, route, err);
}

/* NOLINTNEXTLINE(misc-no-recursion): see follow_edges */
bool platform_route(struct platform *platform, uint32_t from, uint32_t to, struct route *route,
                    struct error *err)
{
    struct leg across = in_common_zone(platform, (struct leg){from, to});
    struct zone *zone = &platform->zones.at[platform->nodes.at[across.from].zone];
    size_t first = route->network_links.count;
    if (zone->cluster)
        cluster_route(zone->cluster, platform, platform->nodes.at[from].vertex,
                      platform->nodes.at[to].vertex, &route->network_links);
    else if (from == to && pair_map_get(&zone->edge_of, from, to) == NO_ID)
        ARRAY_PUSH(route->network_links, LOOPBACK);
    if (zone->cluster || route->network_links.count > first) {
        add_latencies(route, platform, &route->network_links, first);
        return true;
    }
    network_link_list edges = {0};
    trace_back(platform, zone, across, &edges);
    bool found = edges.count > 0
                     ? follow_edges(platform, zone, &edges, (struct leg){from, to}, route, err)
                     : error_set(err, "the platform has no route from %s to %s",
                                 platform_name(platform, from), platform_name(platform, to));
    ARRAY_FREE(edges);
    return found;
}
