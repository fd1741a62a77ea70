#include "simulate/platform/platform.h"

#include "simulate/platform/cluster.h"
#include "simulate/platform/paths.h"
#include "simulate/platform/star.h"

struct platform *platform_new(void)
{
    struct platform *platform = NEW(struct platform, 1);
    ARRAY_PUSH(platform->zones, (struct zone){.node = NO_ID});
    ARRAY_PUSH(platform->overheads, (struct own_overheads){0});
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
        ARRAY_EACH (edge, zone->bypasses)
            ARRAY_FREE(edge->network_links);
        ARRAY_FREE(zone->edges);
        ARRAY_FREE(zone->bypasses);
        pair_map_free(&zone->bypass_of);
        star_free(zone->star);
        ARRAY_FREE(zone->members);
        pair_map_free(&zone->edge_of);
        cluster_free(zone->cluster);
        paths_free(zone->paths);
    }
    ARRAY_FREE(platform->zones);
    ARRAY_FREE(platform->overheads);
    ARRAY_FREE(platform->nodes);
    ARRAY_FREE(platform->network_links);
    intern_free(&platform->names);
    memory_free(platform);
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
    if (routing == ROUTING_STAR || routing == ROUTING_VIVALDI)
        platform->zones.at[zone].star = star_new();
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

uint32_t platform_enclosing(const struct platform *platform, uint32_t node)
{
    return platform->zones.at[platform->nodes.at[node].zone].node;
}

bool platform_is_within(const struct platform *platform, uint32_t node, uint32_t outer)
{
    while (node != NO_ID && node != outer)
        node = platform_enclosing(platform, node);
    return node == outer;
}
