/* Zones whose routes follow from a topology. Their hosts are vertices 0 onwards, then comes the
 * router. */
#pragma once

#include "simulate/platform/platform.h"

enum topology { TOPOLOGY_FLAT, TOPOLOGY_TORUS, TOPOLOGY_FAT_TREE, TOPOLOGY_DRAGONFLY };

/* Of a tree, or dimensions of a torus. Real machines have at most six. */
enum { MOST_LEVELS = 16 };

/* The numbers of `topo_parameters`: groups are separated by ; and their numbers by commas. */
struct shape {
    uint32_t at[4][MOST_LEVELS];
    size_t lengths[4], groups;
};

struct cluster {
    enum topology topology;
    struct shape shape;
    uint32_t hosts;
    struct network_link cable, backbone, limiter,
        loopback; /* the last three are absent at bandwidth 0 */
    bool split_duplex;
    struct intern network_link_keys; /* of those made so far */
    network_link_list network_links;
};

/* The number of hosts that it has room for: 0 if its shape is malformed, infinity if it is flat. */
double cluster_capacity(const struct cluster *cluster);

/* Whether the shape suits the topology and the number of hosts. */
bool cluster_check_shape(const struct cluster *cluster, struct error *err);

void cluster_route(struct cluster *cluster, struct platform *platform, uint32_t from, uint32_t to,
                   network_link_list *network_links);

/* The network link of a flat cluster's backbone, which must exist. */
uint32_t cluster_backbone(struct cluster *cluster, struct platform *platform);

void cluster_free(struct cluster *cluster);

/* For the topologies: a route being put together. */
struct walk {
    struct cluster *cluster;
    struct platform *platform;
    network_link_list *network_links;
};

/* A host, at level 0, or a switch. */
struct station {
    uint64_t level, index;
};

/* Adds its limiter, if the cluster has them. */
void walk_visit(struct walk *walk, struct station station);

/* Adds one of the cables that the station owns, `width` times as wide as the cluster's own. */
void walk_cross(struct walk *walk, struct station owner, uint64_t cable, bool up, uint32_t width);

void torus_route(struct walk *walk, uint32_t from, uint32_t to);
void fat_tree_route(struct walk *walk, uint32_t from, uint32_t to);
void dragonfly_route(struct walk *walk, uint32_t from, uint32_t to);
