/* Hosts, wires and the zones that route between them, as a SimGrid platform describes them. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/pair_map.h"

/* A SimGrid link, or one direction of a split-duplex one. */
struct wire {
    double bandwidth, latency;
    bool fatpipe; /* each flow has all of it */
};

enum { LOOPBACK = 0 }; /* the wire of a host that has no route to itself */

typedef ARRAY(uint32_t) wire_list;

enum node_kind { NODE_HOST, NODE_ROUTER, NODE_ZONE };

struct node {
    enum node_kind kind;
    uint32_t zone, vertex; /* the zone that holds it, and its place there */
    uint32_t inner;        /* of a NODE_ZONE, the zone that it is */
    double speed;
    int cores;
};

/* A declared route. A gateway is the node itself unless that is a zone. */
struct edge {
    uint32_t from, to;
    uint32_t entry, exit;
    wire_list wires;
    bool implied; /* as the reverse of a symmetrical one */
};

enum routing { ROUTING_FULL, ROUTING_FLOYD, ROUTING_DIJKSTRA, ROUTING_CLUSTER };

struct zone {
    uint32_t node; /* NO_ID for the outermost */
    uint32_t depth;
    enum routing routing;
    ARRAY(uint32_t) members;
    ARRAY(struct edge) edges;
    struct pair_map edge_of; /* by its two nodes */
    struct cluster *cluster;
    struct shortest_paths *paths; /* made when first needed */
};

struct platform {
    struct intern names; /* of the nodes */
    ARRAY(struct node) nodes;
    ARRAY(struct zone) zones;
    ARRAY(struct wire) wires; /* a cluster adds its own as routes come to need them */
};

/* With the outermost zone, number 0, and the loopback. */
struct platform *platform_new(void);
void platform_free(struct platform *platform);

/* NO_ID if the name is taken. */
uint32_t platform_add_node(struct platform *platform, uint32_t zone, struct slice name,
                           struct node node);
uint32_t platform_add_zone(struct platform *platform, uint32_t parent, struct slice name,
                           enum routing routing);

uint32_t platform_add_wire(struct platform *platform, struct wire wire);

/* Takes over the edge's wires. False if that route was declared before. */
bool platform_add_edge(struct platform *platform, uint32_t zone, struct edge edge);

/* Whether the node is `outer`, or lies in that zone at any depth. */
bool platform_is_within(const struct platform *platform, uint32_t node, uint32_t outer);

static inline const char *platform_name(const struct platform *platform, uint32_t node)
{
    return intern_get(&platform->names, node).at;
}

struct route {
    wire_list wires;
    double latency;
};

/* Extends the route from one host to another. Sums go in SimGrid's order, because on a fatpipe the
 * last bit of a latency can decide which limit a flow meets first. */
bool platform_route(struct platform *platform, uint32_t from, uint32_t to, struct route *route,
                    struct error *err);
