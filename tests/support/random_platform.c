#include "support/random_replay.h"

struct draft {
    struct buffer xml;
    ARRAY(char *) hosts;
    int links;
    bool has_extras; /* hosts may have overheads, and routed zones a bypass */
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

static const char *host_properties(const struct draft *d)
{
    return !d->has_extras ? ""
                          : PICK("", "<prop id='smpi/os' value='0:3e-5:1e-9;2000:1us:0'/>",
                                 "<prop id='smpi/or' value='100:2e-5:0'/><prop id='smpi/ois' "
                                 "value='0:-1e-6:1e-9'/>");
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
                  "bw='%s' lat='%s' sharing_policy='%s' %s %s %s>",
                  id, id, hosts - 1, speed(), between(1, 2), bandwidth(), PICK("50us", "7us"),
                  PICK("SHARED", "SPLITDUPLEX"), shape,
                  random_below(3) ? "" : format("limiter_link='%s'", bandwidth()),
                  loopback ? format("loopback_bw='%s' loopback_lat='%s'", bandwidth(), latency())
                           : "");
    buffer_printf(&d->xml, "%s</cluster>\n", host_properties(d));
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
        buffer_printf(&d->xml, "<host id='%s%d' speed='%s,%s' pstate='%d' core='%d'>", id, i,
                      speed(), speed(), random_below(2), between(1, 3));
        buffer_printf(&d->xml, "%s</host>\n", host_properties(d));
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
    if (d->has_extras) {
        buffer_printf(&d->xml, "<bypassRoute src='%s%d' dst='%s0'>", id, between(1, 2), id);
        add_hops(d, first_link);
        buffer_add_text(&d->xml, "</bypassRoute>\n");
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

static void add_cabinets(struct draft *d, const char *id)
{
    for (int cabinet = between(1, 3); cabinet > 0; cabinet--) {
        buffer_printf(&d->xml,
                      "<cabinet id='%s-c%d' prefix='%s%d-' suffix='' radical='1-2,7' speed='%s' "
                      "bw='%s' lat='%s'/>\n",
                      id, cabinet, id, cabinet, speed(), bandwidth(), latency());
        ARRAY_PUSH(d->hosts, format("%s%d-1", id, cabinet));
        ARRAY_PUSH(d->hosts, format("%s%d-7", id, cabinet));
    }
}

static void add_linked_hosts(struct draft *d, const char *id)
{
    for (int i = between(2, 5); i > 0; i--) {
        int link = add_links(d, 2);
        bool split = link % 3 == 0;
        int down = (link + 1) % 3 == 0 ? link : link + random_below(2);
        ARRAY_PUSH(d->hosts, format("%s%d", id, i));
        buffer_printf(&d->xml, "<host id='%s%d' speed='%s'>%s</host>", id, i, speed(),
                      host_properties(d));
        buffer_printf(&d->xml, "<host_link id='%s%d' up='l%d%s' down='l%d%s'/>\n", id, i, link,
                      split ? "_UP" : "", split ? link : down, split ? "_DOWN" : "");
    }
}

/* Returns its gateway. */
static char *add_cluster_zone(struct draft *d, const char *id)
{
    buffer_printf(&d->xml, "<zone id='%s' routing='Cluster'>\n", id);
    bool has_cabinets = random_below(2);
    if (!has_cabinets) /* SimGrid's DTD allows no router beside a cabinet */
        buffer_printf(&d->xml, "<router id='%s-gate'/>\n", id);
    (has_cabinets ? add_cabinets : add_linked_hosts)(d, id);
    if (random_below(3))
        buffer_printf(&d->xml, "<backbone id='%s-bb' bandwidth='%s' latency='%s'/>\n", id,
                      bandwidth(), latency());
    buffer_add_text(&d->xml, "</zone>\n");
    return !has_cabinets && random_below(2) ? format("%s-gate", id) : ARRAY_LAST(d->hosts);
}

/* Returns its gateway. */
static char *add_vivaldi_zone(struct draft *d, const char *id)
{
    buffer_printf(&d->xml, "<zone id='%s' routing='Vivaldi'>\n", id);
    for (int i = between(2, 6); i > 0; i--) {
        ARRAY_PUSH(d->hosts, format("%s%d", id, i));
        buffer_printf(
            &d->xml,
            "<peer id='%s%d' coordinates='%de-2 %de-1 %de-2' speed='%s' bw_in='%s' bw_out='%s'/>\n",
            id, i, between(-90, 90), between(-9, 9), between(-5, 5), speed(), bandwidth(),
            bandwidth());
    }
    buffer_add_text(&d->xml, "</zone>\n");
    return ARRAY_LAST(d->hosts);
}

static void add_zone_route(struct draft *d, const char *element, const char *ends,
                           const char *entry, const char *exit, int first_link)
{
    buffer_printf(&d->xml, "<%s %s gw_src='%s' gw_dst='%s'>", element, ends, entry, exit);
    add_hops(d, first_link);
    buffer_printf(&d->xml, "</%s>\n", element);
}

/* Three levels of zones, with a bypass from the innermost level to the middle one. */
static void add_zones_of_every_routing(struct draft *d)
{
    buffer_printf(&d->xml, "<zone id='world' routing='%s'>\n", PICK("Full", "Floyd"));
    buffer_printf(&d->xml, "<zone id='site' routing='%s'>\n", PICK("Full", "Floyd"));
    const char *star = add_cluster_zone(d, "s");
    const char *vivaldi = add_vivaldi_zone(d, "v");
    add_zone_route(d, "zoneRoute", "src='s' dst='v'", star, vivaldi, add_links(d, 4));
    buffer_add_text(&d->xml, "</zone>\n");
    const char *routed =
        add_routed_zone(d, "r", PICK("Full", "Floyd", "Dijkstra", "DijkstraCache"));
    int first_link = add_links(d, 4);
    add_zone_route(d, "zoneRoute", "src='site' dst='r'", PICK(star, vivaldi), routed, first_link);
    if (random_below(2))
        add_zone_route(d, "bypassZoneRoute", "src='v' dst='r'", vivaldi, "r1", first_link);
    buffer_add_text(&d->xml, "</zone>\n");
}

static void add_further_kind(struct draft *d, int kind)
{
    d->has_extras = true;
    if (kind == 0)
        add_cluster_zone(d, "s");
    else if (kind == 1)
        add_vivaldi_zone(d, "v");
    else if (kind == 2)
        add_nested_zones(d);
    else
        add_zones_of_every_routing(d);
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
    else if (kind < PLATFORM_KINDS)
        add_nested_zones(&d);
    else
        add_further_kind(&d, kind - PLATFORM_KINDS);
    buffer_add_text(&d.xml, "</platform>\n");
    for (int rank = 0; rank < ranks && d.hosts.count > 0; rank++)
        buffer_printf(&hostfile, "%s\n", d.hosts.at[random_below((int64_t)d.hosts.count)]);
    write_file("platform.xml", buffer_text(&d.xml));
    write_file("hostfile", buffer_text(&hostfile));
    buffer_free(&d.xml);
    buffer_free(&hostfile);
    ARRAY_FREE(d.hosts);
}
