/* The <cluster> element, and the built-in cluster. */
#include "import/replay/platform/reader_internal.h"
#include "simulate/platform/cluster.h"

/* A malformed one is left with no groups. */
static struct shape parse_shape(struct slice text)
{
    struct shape shape = {0};
    for (; text.length > 0; shape.groups++) {
        if (shape.groups == COUNT_OF(shape.at))
            return (struct shape){0};
        size_t *length = &shape.lengths[shape.groups];
        for (struct slice group = slice_take_until(&text, ';'); group.length > 0; ++*length) {
            int64_t number;
            if (*length == MOST_LEVELS ||
                !units_parse_whole(slice_take_until(&group, ','), &number) || number == 0)
                return (struct shape){0};
            shape.at[shape.groups][*length] = (uint32_t)number;
        }
    }
    return shape;
}

static void add_hosts(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    struct cluster *cluster = reader->platform->zones.at[zone].cluster;
    struct node host = reader_host(reader, element);
    struct host_names names = host_names_of(document, element);
    double capacity = cluster_capacity(cluster);
    for (; cluster->hosts < capacity && host_names_next(&names); cluster->hosts++)
        reader_add_node(reader, element, zone, names.name.at, host);
    if (host_names_next(&names))
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "topo_parameters describes %u hosts, so those from %.60s on are left out, "
                        "as under smpirun",
                        cluster->hosts, names.name.at);

    buffer_clear(&names.name);
    buffer_printf(&names.name, "%s%s_router%s", names.prefix,
                  document_text(document, element, "id", NULL), names.suffix);
    const char *router = document_text(document, element, "router_id", "");
    if (cluster->topology == TOPOLOGY_FLAT)
        reader_add_node(reader, element, zone, *router ? router : names.name.at,
                        (struct node){.kind = NODE_ROUTER});
    buffer_free(&names.name);
}

static struct network_link optional_network_link(struct document *document, xmlNode *element,
                                                 const char *bandwidth, const char *latency,
                                                 bool fatpipe)
{
    struct network_link link = {
        .bandwidth = document_quantity(document, element, bandwidth, BYTES_PER_SECOND, ""),
        .latency = latency ? document_quantity(document, element, latency, SECONDS, "") : 0,
        .fatpipe = fatpipe};
    if (link.bandwidth == 0 && link.latency > 0)
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "%s is left out, since there is no %s", latency, bandwidth);
    return link;
}

struct network_link reader_cable(struct reader *reader, xmlNode *element)
{
    struct network_link cable = {0};
    cable.bandwidth = document_quantity(&reader->document, element, "bw", BYTES_PER_SECOND, NULL);
    cable.latency = document_quantity(&reader->document, element, "lat", SECONDS, NULL);
    return cable;
}

/* Routes outside the cluster can use it. */
static void name_backbone(struct reader *reader, xmlNode *element, struct cluster *cluster)
{
    struct buffer name = {0};
    uint32_t backbone = cluster_backbone(cluster, reader->platform);
    buffer_printf(&name, "%s_backbone", document_text(&reader->document, element, "id", NULL));
    reader_name_link(reader, element, name.at, (struct named_link){backbone, backbone});
    buffer_free(&name);
}

void read_cluster(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    uint32_t own = reader_add_zone(reader, element, zone, ROUTING_CLUSTER);
    if (own == NO_ID)
        return;
    struct cluster *cluster = reader->platform->zones.at[own].cluster = NEW(struct cluster, 1);
    int policy = document_choice(document, element, "sharing_policy", POLICIES, "SPLITDUPLEX");
    cluster->topology = (enum topology)document_choice(document, element, "topology",
                                                       "FLAT|TORUS|FAT_TREE|DRAGONFLY", "FLAT");
    struct slice shape = slice_of(document_text(document, element, "topo_parameters", ""));
    cluster->shape = parse_shape(shape);
    cluster->split_duplex = policy >= SPLITDUPLEX;
    cluster->cable = reader_cable(reader, element);
    cluster->backbone =
        optional_network_link(document, element, "bb_bw", "bb_lat",
                              document_choice(document, element, "bb_sharing_policy",
                                              "SHARED|FATPIPE", "SHARED") == FATPIPE);
    cluster->limiter = optional_network_link(document, element, "limiter_link", NULL, false);
    cluster->loopback =
        optional_network_link(document, element, "loopback_bw", "loopback_lat", true);
    add_hosts(reader, element, own);
    if (cluster->topology == TOPOLOGY_FLAT && cluster->backbone.bandwidth > 0)
        name_backbone(reader, element, cluster);
    struct error err;
    if (!cluster_check_shape(cluster, &err))
        document_fail(document, element, "%s%s", err.message,
                      units_name_stray_character(shape).text);
}

struct platform *platform_builtin(const struct intern *names, int cores)
{
    struct platform *platform = platform_new();
    struct cluster *cluster = platform->zones.at[0].cluster = NEW(struct cluster, 1);
    platform->zones.at[0].routing = ROUTING_CLUSTER;
    cluster->hosts = (uint32_t)intern_count(names);
    cluster->cable = (struct network_link){1.25e9, 10e-6, false};
    cluster->split_duplex = true;
    for (uint32_t id = 0; id < cluster->hosts; id++)
        platform_add_node(platform, 0, intern_get(names, id),
                          (struct node){.kind = NODE_HOST, .speed = 1e9, .cores = cores});
    return platform;
}
