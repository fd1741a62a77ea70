#include "simulate/platform/paths.h"

#include "base/heap.h"
#include "base/numeric.h"

/* Floyd's routes are searched backwards from their destination, and Dijkstra's forwards from their
 * source. That end is the search's root, and each root is searched when it is first needed. */
struct shortest_paths {
    size_t count;
    uint32_t **last_edges; /* by root, then by the vertex at the other end; NO_ID for no way */
    network_link_list *outwards; /* by vertex: the edges that a search follows from it */
    uint32_t *order;             /* for Dijkstra: a vertex's first appearance in the routes */
    ARRAY(uint32_t) vertex_at;   /* by that order */
};

/* One search in one zone. A label is the best way to a vertex so far; less is better. */
struct search {
    const struct platform *platform;
    const struct zone *zone;
    int64_t *labels;
    uint32_t *last_edges;
    struct heap frontier;
};

static uint32_t vertex_of(const struct platform *platform, uint32_t node)
{
    return platform->nodes.at[node].vertex;
}

/* Where a search gets to by following the edge. */
static uint32_t far_end(const struct platform *platform, const struct zone *zone, uint32_t id)
{
    const struct edge *edge = &zone->edges.at[id];
    return vertex_of(platform, zone->routing == ROUTING_FLOYD ? edge->from : edge->to);
}

static int64_t cost_of(const struct zone *zone, uint32_t edge)
{
    return (int64_t)zone->edges.at[edge].network_links.count;
}

/* Floyd's algorithm tries intermediate vertices in order and keeps only a shorter way. So among the
 * shortest it ends with one whose highest intermediate is lowest, and goes on from that vertex by
 * that vertex's own route. A label holds the cost, and below it that vertex plus 1, or 0. */
static const int64_t floyd_cost_unit = INT64_C(1) << 32;

static void extend_floyd(struct search *search, const network_link_list *entering, int64_t label)
{
    int64_t highest = label % floyd_cost_unit;
    ARRAY_EACH (id, *entering) {
        uint32_t vertex = far_end(search->platform, search->zone, *id);
        int64_t longer = label + cost_of(search->zone, *id) * floyd_cost_unit;
        if (longer < search->labels[vertex]) {
            search->labels[vertex] = longer;
            search->last_edges[vertex] = highest == 0 ? *id : search->last_edges[highest - 1];
            heap_push(&search->frontier, (struct heap_item){.at = longer, .id = vertex});
        }
    }
}

/* The root gets a label too, for the way from it to itself. */
static void search_as_floyd(struct search *search, const struct shortest_paths *paths,
                            uint32_t root)
{
    extend_floyd(search, &paths->outwards[root], 0);
    while (search->frontier.items.count > 0) {
        struct heap_item nearest = search->frontier.items.at[0];
        heap_pop(&search->frontier);
        int64_t highest = nearest.at % floyd_cost_unit;
        if (nearest.at == search->labels[nearest.id])
            extend_floyd(search, &paths->outwards[nearest.id],
                         nearest.at - highest + MAX(highest, (int64_t)nearest.id + 1));
    }
}

/* A label is a cost. */
static void search_as_dijkstra(struct search *search, const struct shortest_paths *paths,
                               uint32_t root)
{
    search->labels[root] = 0;
    heap_push(&search->frontier, (struct heap_item){.at = 0, .id = paths->order[root]});
    while (search->frontier.items.count > 0) {
        uint32_t vertex = paths->vertex_at.at[search->frontier.items.at[0].id];
        heap_pop(&search->frontier);
        ARRAY_EACH (id, paths->outwards[vertex]) {
            uint32_t next = far_end(search->platform, search->zone, *id);
            int64_t cost = search->labels[vertex] + cost_of(search->zone, *id);
            if (cost < search->labels[next]) {
                search->labels[next] = cost;
                search->last_edges[next] = *id;
                heap_push(&search->frontier,
                          (struct heap_item){.at = cost, .id = paths->order[next]});
            }
        }
    }
}

static const uint32_t *last_edges_of(const struct platform *platform, const struct zone *zone,
                                     uint32_t root)
{
    struct shortest_paths *paths = zone->paths;
    if (paths->last_edges[root])
        return paths->last_edges[root];
    struct search search = {.platform = platform,
                            .zone = zone,
                            .labels = NEW(int64_t, paths->count),
                            .last_edges = memory_no_ids(paths->count)};
    for (size_t vertex = 0; vertex < paths->count; vertex++)
        search.labels[vertex] = INT64_MAX;
    (zone->routing == ROUTING_FLOYD ? search_as_floyd : search_as_dijkstra)(&search, paths, root);
    memory_free(search.labels);
    ARRAY_FREE(search.frontier.items);
    paths->last_edges[root] = search.last_edges;
    return search.last_edges;
}

static void note_appearance(struct shortest_paths *paths, uint32_t vertex)
{
    if (paths->order[vertex] == NO_ID) {
        paths->order[vertex] = (uint32_t)paths->vertex_at.count;
        ARRAY_PUSH(paths->vertex_at, vertex);
    }
}

static struct shortest_paths *new_paths(const struct platform *platform, const struct zone *zone)
{
    struct shortest_paths *paths = NEW(struct shortest_paths, 1);
    size_t count = zone->members.count;
    *paths = (struct shortest_paths){.count = count,
                                     .last_edges = NEW(uint32_t *, count),
                                     .outwards = NEW(network_link_list, count),
                                     .order = memory_no_ids(count)};
    for (uint32_t id = 0; id < zone->edges.count; id++) {
        uint32_t from = vertex_of(platform, zone->edges.at[id].from);
        uint32_t to = vertex_of(platform, zone->edges.at[id].to);
        note_appearance(paths, from);
        note_appearance(paths, to);
        ARRAY_PUSH(paths->outwards[zone->routing == ROUTING_FLOYD ? to : from], id);
    }
    for (uint32_t vertex = 0; vertex < count; vertex++)
        note_appearance(paths, vertex);
    return paths;
}

/* The one edge by which a search can leave the vertex, or NO_ID if there are more or none. */
static uint32_t only_edge(const struct platform *platform, const struct zone *zone, uint32_t vertex)
{
    uint32_t only = NO_ID;
    ARRAY_EACH (id, zone->paths->outwards[vertex]) {
        if (far_end(platform, zone, *id) == vertex)
            continue;
        if (only != NO_ID)
            return NO_ID;
        only = *id;
    }
    return only;
}

/* Most hosts hang from a switch by one edge, and all of those share the switch's search. */
static uint32_t find_last_edge(const struct platform *platform, struct zone *zone, uint32_t from,
                               uint32_t to)
{
    if (!zone->paths)
        zone->paths = new_paths(platform, zone);
    bool backwards = zone->routing == ROUTING_FLOYD;
    uint32_t root = backwards ? to : from;
    uint32_t other = backwards ? from : to;
    uint32_t only = from == to ? NO_ID : only_edge(platform, zone, root);
    if (only == NO_ID)
        return last_edges_of(platform, zone, root)[other];
    uint32_t hub = far_end(platform, zone, only);
    if (hub == other)
        return only;
    uint32_t last = last_edges_of(platform, zone, hub)[other];
    return backwards && last != NO_ID ? only : last;
}

const struct edge *paths_last_edge(const struct platform *platform, struct zone *zone,
                                   uint32_t from, uint32_t to)
{
    bool direct =
        zone->routing == ROUTING_FULL || (zone->routing == ROUTING_DIJKSTRA && from == to);
    uint32_t id =
        direct ? pair_map_get(&zone->edge_of, from, to)
               : find_last_edge(platform, zone, vertex_of(platform, from), vertex_of(platform, to));
    return id == NO_ID ? NULL : &zone->edges.at[id];
}

void paths_free(struct shortest_paths *paths)
{
    if (!paths)
        return;
    for (size_t i = 0; i < paths->count; i++) {
        memory_free(paths->last_edges[i]);
        ARRAY_FREE(paths->outwards[i]);
    }
    memory_free(paths->last_edges);
    memory_free(paths->outwards);
    memory_free(paths->order);
    ARRAY_FREE(paths->vertex_at);
    memory_free(paths);
}
