#include "simulate/platform/cluster.h"

#include <math.h>

enum network_link_role { CABLE_UP, CABLE_DOWN, BACKBONE, LIMITER, OWN_LOOPBACK };

/* Makes the network link when it is first asked for. */
static uint32_t network_link_for(struct walk *walk, enum network_link_role role,
                                 struct station owner, uint64_t cable,
                                 struct network_link network_link)
{
    struct cluster *cluster = walk->cluster;
    const uint64_t key[] = {role, owner.level, owner.index, cable};
    uint32_t id =
        intern_add(&cluster->network_link_keys, (struct slice){(const char *)key, sizeof key});
    if (id == cluster->network_links.count)
        ARRAY_PUSH(cluster->network_links, platform_add_network_link(walk->platform, network_link));
    return cluster->network_links.at[id];
}

static void add_network_link(struct walk *walk, enum network_link_role role, struct station owner,
                             uint64_t cable, struct network_link network_link)
{
    ARRAY_PUSH(*walk->network_links, network_link_for(walk, role, owner, cable, network_link));
}

uint32_t cluster_backbone(struct cluster *cluster, struct platform *platform)
{
    struct walk walk = {.cluster = cluster, .platform = platform};
    return network_link_for(&walk, BACKBONE, (struct station){0}, 0, cluster->backbone);
}

void walk_visit(struct walk *walk, struct station station)
{
    if (walk->cluster->limiter.bandwidth > 0)
        add_network_link(walk, LIMITER, station, 0, walk->cluster->limiter);
}

void walk_cross(struct walk *walk, struct station owner, uint64_t cable, bool up, uint32_t width)
{
    struct network_link network_link = walk->cluster->cable;
    network_link.bandwidth *= width;
    add_network_link(walk, up || !walk->cluster->split_duplex ? CABLE_UP : CABLE_DOWN, owner, cable,
                     network_link);
}

/* The router has no network link of its own, and no network link counts twice. */
static void flat_route(struct walk *walk, uint32_t from, uint32_t to)
{
    const struct cluster *cluster = walk->cluster;
    if (from < cluster->hosts) {
        walk_visit(walk, (struct station){0, from});
        walk_cross(walk, (struct station){0, from}, 0, true, 1);
    }
    if (cluster->backbone.bandwidth > 0)
        add_network_link(walk, BACKBONE, (struct station){0}, 0, cluster->backbone);
    if (to < cluster->hosts && (to != from || cluster->split_duplex))
        walk_cross(walk, (struct station){0, to}, 0, false, 1);
    if (to < cluster->hosts && to != from)
        walk_visit(walk, (struct station){0, to});
}

void cluster_route(struct cluster *cluster, struct platform *platform, uint32_t from, uint32_t to,
                   network_link_list *network_links)
{
    static void (*const routes[])(struct walk * walk, uint32_t from, uint32_t to) = {
        flat_route, torus_route, fat_tree_route, dragonfly_route};
    struct walk walk = {cluster, platform, network_links};
    if (from == to && cluster->loopback.bandwidth > 0)
        add_network_link(&walk, OWN_LOOPBACK, (struct station){0, from}, 0, cluster->loopback);
    else
        routes[cluster->topology](&walk, from, to);
}

static double product(const struct shape *shape, size_t group)
{
    double result = 1;
    for (size_t i = 0; i < shape->lengths[group]; i++)
        result *= shape->at[group][i];
    return result;
}

/* The number of hosts that the shape has room for, or 0 if it is malformed. */
static double capacity(enum topology topology, const struct shape *shape)
{
    const size_t *lengths = shape->lengths;
    if (topology == TOPOLOGY_TORUS)
        return shape->groups == 1 ? product(shape, 0) : 0;
    if (shape->groups != 4)
        return 0;
    if (topology == TOPOLOGY_FAT_TREE) {
        size_t levels = shape->at[0][0];
        bool sound = lengths[0] == 1 && lengths[1] == levels && lengths[2] == levels &&
                     lengths[3] == levels && product(shape, 2) * product(shape, 3) < 1e12;
        return sound ? product(shape, 1) : 0;
    }
    bool sound = lengths[0] == 2 && lengths[1] == 2 && lengths[2] == 2 && lengths[3] == 1 &&
                 shape->at[0][0] <= shape->at[2][0];
    return sound ? (double)shape->at[0][0] * shape->at[1][0] * shape->at[2][0] * shape->at[3][0]
                 : 0;
}

double cluster_capacity(const struct cluster *cluster)
{
    return cluster->topology == TOPOLOGY_FLAT ? INFINITY
                                              : capacity(cluster->topology, &cluster->shape);
}

bool cluster_check_shape(const struct cluster *cluster, struct error *err)
{
    static const char *const forms[] = {
        [TOPOLOGY_TORUS] = "the size of each dimension, as in 3,2,2",
        [TOPOLOGY_FAT_TREE] = "levels;children;parents;cables, as in 2;4,4;1,2;1,2",
        [TOPOLOGY_DRAGONFLY] = "groups,links;chassis,links;blades,links;nodes with no more groups "
                               "than blades, as in 3,4;4,3;5,1;2"};
    if (cluster->topology == TOPOLOGY_FLAT)
        return true;
    double room = capacity(cluster->topology, &cluster->shape);
    if (room == 0)
        return error_set(err, "topo_parameters must give %s", forms[cluster->topology]);
    return room == cluster->hosts ||
           error_set(err, "topo_parameters describes %.0f hosts, but radical lists %u", room,
                     cluster->hosts);
}

void cluster_free(struct cluster *cluster)
{
    if (!cluster)
        return;
    intern_free(&cluster->network_link_keys);
    ARRAY_FREE(cluster->network_links);
    memory_free(cluster);
}
