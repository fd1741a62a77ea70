/* The route between two hosts, through the zones that lie between them. */
#include "simulate/platform/bypass.h"
#include "simulate/platform/cluster.h"
#include "simulate/platform/paths.h"
#include "simulate/platform/star.h"

/* Zones nest 256 deep at most, so only bypasses that lead to one another get this far. */
enum { MOST_NESTED_LEGS = 1024 };

struct search {
    struct platform *platform;
    struct route *route;
    int depth;
    struct error *err;
};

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
        *deeper = platform_enclosing(platform, *deeper);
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

static bool refuse_leg(const struct search *search, struct leg leg, const char *reason)
{
    return error_set(search->err, "the platform has no route from %s to %s%s",
                     platform_name(search->platform, leg.from),
                     platform_name(search->platform, leg.to), reason);
}

static void add_network_links(struct route *route, const network_link_list *network_links,
                              bool reversed)
{
    for (size_t i = 0; i < network_links->count; i++)
        ARRAY_PUSH(route->network_links,
                   network_links->at[reversed ? network_links->count - 1 - i : i]);
}

/* NOLINTBEGIN(misc-no-recursion): a leg between zones has legs within them, to a limited depth */

static bool add_leg(struct search *search, struct leg leg);

static bool follow_edges(struct search *search, const struct zone *zone,
                         const network_link_list *edges, struct leg leg)
{
    bool reversed = zone->routing == ROUTING_DIJKSTRA;
    for (size_t i = 0; i < edges->count; i++)
        add_latencies(search->route, search->platform,
                      &zone->edges.at[edges->at[reversed ? i : edges->count - 1 - i]].network_links,
                      0);
    for (size_t i = edges->count; i-- > 0;) {
        const struct edge *edge = &zone->edges.at[edges->at[i]];
        if (leg.from != edge->entry && !add_leg(search, (struct leg){leg.from, edge->entry}))
            return false;
        add_network_links(search->route, &edge->network_links, reversed);
        leg.from = edge->exit;
    }
    return leg.from == leg.to || add_leg(search, leg);
}

/* Between zones, SimGrid adds the legs to and from the gateways even for a host that is one. */
static bool follow_bypass(struct search *search, const struct edge *bypass, struct leg leg)
{
    if (leg.from != bypass->from && !add_leg(search, (struct leg){leg.from, bypass->entry}))
        return false;
    add_latencies(search->route, search->platform, &bypass->network_links, 0);
    add_network_links(search->route, &bypass->network_links, false);
    return leg.to == bypass->to || add_leg(search, (struct leg){bypass->exit, leg.to});
}

/* In a Full zone, a route that is not declared between two members costs nothing. Platforms rely on
 * that for the way from a host to its gateway. */
static bool follow_declared(struct search *search, struct zone *zone, struct leg across,
                            struct leg leg)
{
    network_link_list edges = {0};
    if (zone->edges.count > 0)
        trace_back(search->platform, zone, across, &edges);
    bool is_free = zone->routing == ROUTING_FULL && across.from == leg.from && across.to == leg.to;
    bool found = edges.count > 0 ? follow_edges(search, zone, &edges, leg)
                                 : is_free || refuse_leg(search, leg, "");
    ARRAY_FREE(edges);
    return found;
}

/* A leg that no declared route describes: within a cluster or a star, or from a host to itself. */
static bool follow_implied(struct search *search, struct zone *zone, struct leg leg)
{
    struct route *route = search->route;
    const struct node *from = &search->platform->nodes.at[leg.from];
    const struct node *to = &search->platform->nodes.at[leg.to];
    size_t first = route->network_links.count;
    double distance = 0;
    if (from->zone != to->zone)
        return refuse_leg(search, leg, "");
    if (zone->routing == ROUTING_VIVALDI &&
        !star_distance(zone->star, from->vertex, to->vertex, &distance))
        return refuse_leg(search, leg, "; in a Vivaldi zone both need coordinates");
    if (zone->cluster)
        cluster_route(zone->cluster, search->platform, from->vertex, to->vertex,
                      &route->network_links);
    else if (zone->star)
        star_route(zone->star, from->vertex, to->vertex, &route->network_links);
    else
        ARRAY_PUSH(route->network_links, LOOPBACK);
    add_latencies(route, search->platform, &route->network_links, first);
    route->latency += distance;
    return true;
}

static bool follow(struct search *search, struct leg leg)
{
    struct platform *platform = search->platform;
    struct leg across = in_common_zone(platform, leg);
    struct zone *zone = &platform->zones.at[platform->nodes.at[across.from].zone];
    const struct edge *bypass = bypass_find(platform, zone, leg.from, leg.to);
    uint32_t own = leg.from == leg.to ? pair_map_get(&zone->edge_of, leg.from, leg.to) : NO_ID;
    if (bypass)
        return follow_bypass(search, bypass, leg);
    if (zone->star && own != NO_ID) /* a star's only declared routes lead from a host to itself */
        return follow_bypass(search, &zone->edges.at[own], leg);
    if (zone->cluster || zone->star || (leg.from == leg.to && own == NO_ID))
        return follow_implied(search, zone, leg);
    return follow_declared(search, zone, across, leg);
}

static bool add_leg(struct search *search, struct leg leg)
{
    if (search->depth == MOST_NESTED_LEGS)
        return refuse_leg(search, leg, "; its bypass routes lead in a circle");
    search->depth++;
    bool found = follow(search, leg);
    search->depth--;
    return found;
}

/* NOLINTEND(misc-no-recursion) */

bool platform_route(struct platform *platform, uint32_t from, uint32_t to, struct route *route,
                    struct error *err)
{
    struct search search = {.platform = platform, .route = route, .err = err};
    struct route before = *route;
    if (!add_leg(&search, (struct leg){from, to}))
        return false;
    bool is_empty = route->network_links.count == before.network_links.count &&
                    route->latency == before.latency;
    /* A torus without loopback links gives a host no link to itself. */
    bool stays_in_cluster = from == to && platform->zones.at[platform->nodes.at[from].zone].cluster;
    return !is_empty || stays_in_cluster || refuse_leg(&search, (struct leg){from, to}, "");
}
