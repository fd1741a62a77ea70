#include "simulate/platform/paths.h"

#include "base/heap.h"

enum { UNREACHED = UINT32_MAX / 2 };

/* From one vertex to each: the cost, and the last edge or NO_ID. */
struct reach {
    uint32_t cost, edge;
};

struct shortest_paths {
    size_t count;
    struct reach **from; /* by vertex; Dijkstra's rows are made when first needed */
    uint32_t *order;     /* for Dijkstra: a vertex's first appearance in the routes */
    ARRAY(uint32_t) vertex_at;
    network_link_list *leaving; /* edges, by vertex */
};

static uint32_t vertex_of(const struct platform *platform, uint32_t node)
{
    return platform->nodes.at[node].vertex;
}

static struct reach *new_row(size_t count)
{
    struct reach *row = NEW(struct reach, count);
    for (size_t i = 0; i < count; i++)
        row[i] = (struct reach){UNREACHED, NO_ID};
    return row;
}

static void run_floyd(struct shortest_paths *paths, const struct platform *platform,
                      const struct zone *zone)
{
    struct reach **from = paths->from;
    for (size_t a = 0; a < paths->count; a++)
        from[a] = new_row(paths->count);
    for (uint32_t id = 0; id < zone->edges.count; id++) {
        const struct edge *edge = &zone->edges.at[id];
        from[vertex_of(platform, edge->from)][vertex_of(platform, edge->to)] =
            (struct reach){(uint32_t)edge->network_links.count, id};
    }
    for (size_t via = 0; via < paths->count; via++)
        for (size_t a = 0; a < paths->count; a++)
            for (size_t b = 0; from[a][via].cost != UNREACHED && b < paths->count; b++)
                if (from[a][via].cost + from[via][b].cost < from[a][b].cost)
                    from[a][b] =
                        (struct reach){from[a][via].cost + from[via][b].cost, from[via][b].edge};
}

static void note_appearance(struct shortest_paths *paths, uint32_t vertex)
{
    if (paths->order[vertex] == NO_ID) {
        paths->order[vertex] = (uint32_t)paths->vertex_at.count;
        ARRAY_PUSH(paths->vertex_at, vertex);
    }
}

static void prepare_dijkstra(struct shortest_paths *paths, const struct platform *platform,
                             const struct zone *zone)
{
    paths->order = memset(NEW(uint32_t, paths->count), 0xff, paths->count * sizeof *paths->order);
    paths->leaving = NEW(network_link_list, paths->count);
    for (uint32_t id = 0; id < zone->edges.count; id++) {
        uint32_t from = vertex_of(platform, zone->edges.at[id].from);
        note_appearance(paths, from);
        note_appearance(paths, vertex_of(platform, zone->edges.at[id].to));
        ARRAY_PUSH(paths->leaving[from], id);
    }
    for (uint32_t vertex = 0; vertex < paths->count; vertex++)
        note_appearance(paths, vertex);
}

static struct reach *run_dijkstra(const struct shortest_paths *paths,
                                  const struct platform *platform, const struct zone *zone,
                                  uint32_t source)
{
    struct reach *row = new_row(paths->count);
    struct heap frontier = {0};
    row[source].cost = 0;
    heap_push(&frontier, (struct heap_item){0, paths->order[source]});
    while (frontier.items.count > 0) {
        uint32_t vertex = paths->vertex_at.at[frontier.items.at[0].id];
        heap_pop(&frontier);
        ARRAY_EACH (id, paths->leaving[vertex]) {
            uint32_t next = vertex_of(platform, zone->edges.at[*id].to);
            uint32_t cost = row[vertex].cost + (uint32_t)zone->edges.at[*id].network_links.count;
            if (cost < row[next].cost) {
                row[next] = (struct reach){cost, *id};
                heap_push(&frontier, (struct heap_item){cost, paths->order[next]});
            }
        }
    }
    ARRAY_FREE(frontier.items);
    return row;
}

static uint32_t find_last_edge(const struct platform *platform, struct zone *zone, uint32_t from,
                               uint32_t to)
{
    if (!zone->paths) {
        zone->paths = NEW(struct shortest_paths, 1);
        zone->paths->count = zone->members.count;
        zone->paths->from = NEW(struct reach *, zone->members.count);
        (zone->routing == ROUTING_FLOYD ? run_floyd : prepare_dijkstra)(zone->paths, platform,
                                                                        zone);
    }
    struct reach **row = &zone->paths->from[from];
    if (!*row)
        *row = run_dijkstra(zone->paths, platform, zone, from);
    return (*row)[to].edge;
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
        free(paths->from[i]);
        if (paths->leaving)
            ARRAY_FREE(paths->leaving[i]);
    }
    free(paths->from);
    free(paths->order);
    free(paths->leaving);
    ARRAY_FREE(paths->vertex_at);
    free(paths);
}
