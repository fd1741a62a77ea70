/* Hosts, network links and the zones that route between them, as a SimGrid platform describes them.
 */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/pair_map.h"
#include "simulate/config.h"

/* A SimGrid link, or one direction of a split-duplex one. */
struct network_link {
    double bandwidth, latency;
    bool fatpipe; /* each flow has all of it */
};

enum { LOOPBACK = 0 }; /* the network link of a host that has no route to itself */

typedef ARRAY(uint32_t) network_link_list;

enum node_kind { NODE_HOST, NODE_ROUTER, NODE_ZONE };

/* The overheads that a host has in place of the config's. The rows are borrowed. */
struct own_overheads {
    struct size_table tables[OVERHEAD_KINDS];
    bool has[OVERHEAD_KINDS];
};

enum { NO_OWN_OVERHEADS = 0 }; /* the platform's first entry, which has none */

struct node {
    enum node_kind kind;
    uint32_t zone, vertex; /* the zone that holds it, and its place there */
    uint32_t inner;        /* of a NODE_ZONE, the zone that it is */
    double speed;
    int cores;
    uint32_t overheads;
};

/* A declared route. A gateway is the node itself unless that is a zone. */
struct edge {
    uint32_t from, to;
    uint32_t entry, exit;
    network_link_list network_links;
    bool implied; /* as the reverse of a symmetrical one */
};

enum routing {
    ROUTING_FULL,
    ROUTING_FLOYD,
    ROUTING_DIJKSTRA,
    ROUTING_NONE,
    ROUTING_CLUSTER, /* a <cluster> */
    ROUTING_STAR,    /* a zone with routing="Cluster" */
    ROUTING_VIVALDI,
};

struct zone {
    uint32_t node; /* NO_ID for the outermost */
    uint32_t depth;
    enum routing routing;
    ARRAY(uint32_t) members;
    ARRAY(struct edge) edges;
    struct pair_map edge_of; /* by its two nodes */
    ARRAY(struct edge) bypasses;
    struct pair_map bypass_of; /* likewise */
    struct cluster *cluster;
    struct star *star;
    struct shortest_paths *paths; /* made when first needed */
};

struct platform {
    struct intern names; /* of the nodes */
    ARRAY(struct node) nodes;
    ARRAY(struct zone) zones;
    ARRAY(struct own_overheads) overheads;
    ARRAY(struct network_link)
    network_links; /* a cluster adds its own as routes come to need them */
};

/* With the outermost zone, number 0, and the loopback. */
struct platform *platform_new(void);
void platform_free(struct platform *platform);

/* NO_ID if the name is taken. */
uint32_t platform_add_node(struct platform *platform, uint32_t zone, struct slice name,
                           struct node node);
uint32_t platform_add_zone(struct platform *platform, uint32_t parent, struct slice name,
                           enum routing routing);

uint32_t platform_add_network_link(struct platform *platform, struct network_link network_link);

/* Takes over the edge's network links. False if that route was declared before. */
bool platform_add_edge(struct platform *platform, uint32_t zone, struct edge edge);

/* The node of the zone that holds this one; NO_ID in the outermost. */
uint32_t platform_enclosing(const struct platform *platform, uint32_t node);

/* Whether the node is `outer`, or lies in that zone at any depth. */
bool platform_is_within(const struct platform *platform, uint32_t node, uint32_t outer);

static inline const char *platform_name(const struct platform *platform, uint32_t node)
{
    return intern_get(&platform->names, node).at;
}

struct route {
    network_link_list network_links;
    double latency;
};

/* Extends the route from one host to another. Sums go in SimGrid's order, because on a fatpipe the
 * last bit of a latency can decide which limit a flow meets first. */
bool platform_route(struct platform *platform, uint32_t from, uint32_t to, struct route *route,
                    struct error *err);
