/* Routes through random zones, full of ties, against the textbook algorithms that SimGrid runs. */
#include "simulate/platform/paths.h"
#include "support/sample.h"

SUITE(paths);

enum { MOST_MEMBERS = 24, NO_WAY = 1 << 20 };

struct way {
    int cost;
    const struct edge *last;
};

/* Its members are the platform's first nodes, so a node's number is also its vertex. */
static struct platform *random_zone(enum routing routing)
{
    struct platform *platform = platform_new();
    int members = 1 + random_below(MOST_MEMBERS);
    platform->zones.at[0].routing = routing;
    for (int i = 0; i < members; i++)
        platform_add_node(platform, 0, slice_of(format("%d", i)), (struct node){0});
    for (int routes = random_below(INT64_C(3) * members); routes > 0; routes--) {
        uint32_t ends[] = {(uint32_t)random_below(members), (uint32_t)random_below(members)};
        int cost = random_below(2) ? 1 : random_below(4);
        for (int side = random_below(4) > 0; side >= 0; side--) {
            struct edge edge = {.from = ends[side], .to = ends[!side]};
            for (int i = 0; i < cost; i++)
                ARRAY_PUSH(edge.network_links, LOOPBACK);
            platform_add_edge(platform, 0, edge);
        }
    }
    return platform;
}

static void run_floyd(const struct zone *zone, struct way ways[][MOST_MEMBERS])
{
    ARRAY_EACH (edge, zone->edges)
        ways[edge->from][edge->to] = (struct way){(int)edge->network_links.count, edge};
    for (size_t via = 0; via < zone->members.count; via++)
        for (size_t a = 0; a < zone->members.count; a++)
            for (size_t b = 0; b < zone->members.count; b++)
                if (ways[a][via].cost + ways[via][b].cost < ways[a][b].cost)
                    ways[a][b] =
                        (struct way){ways[a][via].cost + ways[via][b].cost, ways[via][b].last};
}

/* Of those that tie, the one that the routes name first. NO_ID if none is left. */
static uint32_t nearest(const struct zone *zone, const struct way *ways, const bool *settled)
{
    uint32_t best = NO_ID;
    for (size_t i = 0; i < 2 * zone->edges.count; i++) {
        uint32_t vertex = i % 2 ? zone->edges.at[i / 2].to : zone->edges.at[i / 2].from;
        if (!settled[vertex] && ways[vertex].cost < (best == NO_ID ? NO_WAY : ways[best].cost))
            best = vertex;
    }
    return best;
}

static void run_dijkstra(const struct zone *zone, struct way ways[][MOST_MEMBERS])
{
    for (size_t source = 0; source < zone->members.count; source++) {
        struct way *to = ways[source];
        bool settled[MOST_MEMBERS] = {0};
        to[source].cost = 0;
        for (uint32_t vertex; (vertex = nearest(zone, to, settled)) != NO_ID;) {
            settled[vertex] = true;
            ARRAY_EACH (edge, zone->edges) {
                int cost = to[vertex].cost + (int)edge->network_links.count;
                if (edge->from == vertex && cost < to[edge->to].cost)
                    to[edge->to] = (struct way){cost, edge};
            }
        }
        ARRAY_EACH (edge, zone->edges)
            if (edge->from == source && edge->to == source)
                to[source].last = edge;
    }
}

static void compare_routes(enum routing routing)
{
    for (int seed = 0; seed < 2000; seed++) {
        random_seed(seed);
        struct platform *platform = random_zone(routing);
        struct zone *zone = &platform->zones.at[0];
        struct way ways[MOST_MEMBERS][MOST_MEMBERS];
        for (size_t a = 0; a < MOST_MEMBERS; a++)
            for (size_t b = 0; b < MOST_MEMBERS; b++)
                ways[a][b] = (struct way){.cost = NO_WAY};
        (routing == ROUTING_FLOYD ? run_floyd : run_dijkstra)(zone, ways);
        int wrong = 0;
        for (uint32_t a = 0; a < zone->members.count; a++)
            for (uint32_t b = 0; b < zone->members.count; b++)
                wrong += paths_last_edge(platform, zone, a, b) != ways[a][b].last;
        platform_free(platform);
        cr_assert_eq(wrong, 0, "seed %d has %d wrong routes", seed, wrong);
    }
}

Test(paths, floyd_zones_break_ties_as_floyds_algorithm_does)
{
    compare_routes(ROUTING_FLOYD);
}

Test(paths, dijkstra_zones_break_ties_by_first_appearance)
{
    compare_routes(ROUTING_DIJKSTRA);
}
