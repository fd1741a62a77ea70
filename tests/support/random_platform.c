#include "support/random_replay.h"

struct draft {
    struct buffer xml;
    ARRAY(char *) hosts;
    int links;
};

static const char *bandwidth(void)
{
    return PICK("125MBps", "1Gbps", "40MiBps", "2.5GBps", "7e7Bps", "300MBps");
}

static const char *latency(void)
{
    return PICK("50us", "7us", "0.3ms", "900ns", "0s", "20us");
}

static const char *speed(void)
{
    return PICK("1Gf", "300Mf", "2.2gigaflops");
}

static int between(int lowest, int highest)
{
    return lowest + random_below(highest - lowest + 1);
}

static char *random_shape(int topology, int *hosts)
{
    int a = between(2, 4);
    int b = between(1, 3);
    int c = between(2, 3);
    *hosts = a * b * c;
    if (topology == 1)
        return format("topology='TORUS' topo_parameters='%d,%d,%d'", (*hosts += 2 * b * c, a + 2),
                      b, c);
    if (topology == 2)
        return format("topology='FAT_TREE' topo_parameters='3;%d,%d,%d;%d,%d,%d;%d,%d,%d'", a, b, c,
                      between(1, 2), between(1, 3), between(1, 2), between(1, 2), between(1, 3),
                      between(1, 3));
    if (topology == 3) {
        int groups = between(1, a);
        *hosts *= groups;
        return format("topology='DRAGONFLY' topo_parameters='%d,%d;%d,%d;%d,%d;%d'", groups,
                      between(1, 3), b, between(1, 3), a, between(1, 3), c);
    }
    return random_below(2) ? ""
                           : format("bb_bw='%s' bb_lat='%s' bb_sharing_policy='%s'", bandwidth(),
                                    latency(), PICK("SHARED", "FATPIPE"));
}

/* Returns its gateway. */
static char *add_cluster(struct draft *d, const char *id, int topology)
{
    int hosts;
    char *shape = random_shape(topology, &hosts);
    bool loopback =
        topology == 1 || random_below(2); /* smpirun finds no way within a torus's host */
    buffer_printf(&d->xml,
                  "<cluster id='%s' prefix='%s-' suffix='.x' radical='0-%d' speed='%s' core='%d' "
                  "bw='%s' lat='%s' sharing_policy='%s' %s %s %s/>\n",
                  id, id, hosts - 1, speed(), between(1, 2), bandwidth(), PICK("50us", "7us"),
                  PICK("SHARED", "SPLITDUPLEX"), shape,
                  random_below(3) ? "" : format("limiter_link='%s'", bandwidth()),
                  loopback ? format("loopback_bw='%s' loopback_lat='%s'", bandwidth(), latency())
                           : "");
    for (int i = 0; i < hosts; i++)
        ARRAY_PUSH(d->hosts, format("%s-%d.x", id, i));
    return topology == 0 ? format("%s-%s_router.x", id, id) : format("%s-0.x", id);
}

/* Every third link is split-duplex. */
static int add_links(struct draft *d, int count)
{
    for (int i = 0; i < count; i++, d->links++)
        buffer_printf(&d->xml, "<link id='l%d' bandwidth='%s' latency='%s' sharing_policy='%s'/>\n",
                      d->links, bandwidth(), latency(),
                      d->links % 3 == 0 ? "SPLITDUPLEX" : PICK("SHARED", "SHARED", "FATPIPE"));
    return d->links - count;
}

static void add_hops(struct draft *d, int first_link)
{
    int start = random_below(d->links - first_link);
    for (int hop = between(1, 3); hop > 0; hop--) {
        int link = first_link + (start + hop) % (d->links - first_link);
        buffer_printf(&d->xml, "<link_ctn id='l%d' %s/>", link,
                      link % 3 == 0 ? PICK("direction='UP'", "direction='DOWN'") : "");
    }
}

/* Returns its gateway. Outside a Full zone, a ring connects all and other routes compete with it.
 */
static char *add_routed_zone(struct draft *d, const char *id, const char *routing)
{
    int hosts = between(3, 7);
    bool full = strcmp(routing, "Full") == 0;
    buffer_printf(&d->xml, "<zone id='%s' routing='%s'>\n", id, routing);
    for (int i = 0; i < hosts; i++) {
        ARRAY_PUSH(d->hosts, format("%s%d", id, i));
        buffer_printf(&d->xml, "<host id='%s%d' speed='%s,%s' pstate='%d' core='%d'/>\n", id, i,
                      speed(), speed(), random_below(2), between(1, 3));
    }
    int first_link = add_links(d, 9);
    for (int a = 0; a < hosts; a++) {
        for (int b = a + 1; b < hosts; b++) {
            if (!full && b != a + 1 && random_below(3) > 0)
                continue;
            buffer_printf(&d->xml, "<route src='%s%d' dst='%s%d'>", id, a, id, b);
            add_hops(d, first_link);
            buffer_add_text(&d->xml, "</route>\n");
        }
    }
    buffer_add_text(&d->xml, "</zone>\n");
    return format("%s%d", id, random_below(hosts));
}

static void add_nested_zones(struct draft *d)
{
    static const char *const ids[] = {"a", "b", "c"};
    bool full = random_below(2);
    buffer_printf(&d->xml, "<zone id='world' routing='%s'>\n", full ? "Full" : "Floyd");
    const char *gateways[3];
    gateways[0] = add_cluster(d, "a", 0);
    gateways[1] = add_routed_zone(d, "b", PICK("Full", "Floyd", "Dijkstra"));
    gateways[2] = add_cluster(d, "c", 0);
    int first_link = add_links(d, 4);
    for (int from = 0; from < (full ? 3 : 2); from++) {
        int to = (from + 1) % 3;
        buffer_printf(&d->xml, "<zoneRoute src='%s' dst='%s' gw_src='%s' gw_dst='%s'>", ids[from],
                      ids[to], from == 1 ? "b0" : gateways[from], gateways[to]);
        add_hops(d, first_link);
        buffer_add_text(&d->xml, "</zoneRoute>\n");
    }
    buffer_add_text(&d->xml, "</zone>\n");
}

void write_random_platform(int kind, int ranks)
{
    static const char *const routings[] = {"Full", "Floyd", "Dijkstra"};
    struct draft d = {0};
    struct buffer hostfile = {0};
    buffer_add_text(&d.xml, "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM "
                            "\"https://simgrid.org/simgrid.dtd\">\n<platform version='4.1'>\n");
    if (kind < 4)
        add_cluster(&d, "n", kind);
    else if (kind < 7)
        add_routed_zone(&d, "h", routings[kind - 4]);
    else
        add_nested_zones(&d);
    buffer_add_text(&d.xml, "</platform>\n");
    for (int rank = 0; rank < ranks && d.hosts.count > 0; rank++)
        buffer_printf(&hostfile, "%s\n", d.hosts.at[random_below((int64_t)d.hosts.count)]);
    write_file("platform.xml", buffer_text(&d.xml));
    write_file("hostfile", buffer_text(&hostfile));
    buffer_free(&d.xml);
    buffer_free(&hostfile);
    ARRAY_FREE(d.hosts);
}
