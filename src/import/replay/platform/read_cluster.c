/* The <cluster> element, and the built-in cluster. */
#include "import/replay/platform/reader_internal.h"
#include "simulate/platform/cluster.h"

static bool take_whole(struct slice text, int64_t *number)
{
    text = slice_trimmed(text);
    return decimal_take_digits(&text, number) && text.length == 0 && *number <= INT32_MAX;
}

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
            if (*length == MOST_LEVELS || !take_whole(slice_take_until(&group, ','), &number) ||
                number == 0)
                return (struct shape){0};
            shape.at[shape.groups][*length] = (uint32_t)number;
        }
    }
    return shape;
}

static void add_hosts(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    const char *prefix = document_text(document, element, "prefix", "");
    const char *suffix = document_text(document, element, "suffix", "");
    const char *radical = document_text(document, element, "radical", NULL);
    struct node host = reader_host(reader, element);
    struct buffer name = {0};
    struct slice rest = slice_of(radical);
    do {
        struct slice range = slice_take_until(&rest, ',');
        int64_t first = 0;
        int64_t last = 0;
        if (!take_whole(slice_take_until(&range, '-'), &first) ||
            (range.length > 0 && (!take_whole(range, &last) || last < first)))
            document_fail(document, element, "radical=\"%.60s\" should list numbers, as in 0-3,8",
                          radical);
        if (last - first >= MOST_HOSTS)
            document_fail(document, element, "the platform is beyond the limit of %d hosts",
                          MOST_HOSTS);
        for (int64_t number = first; (number == first || number <= last) && !document->failed;
             number++) {
            buffer_clear(&name);
            buffer_printf(&name, "%s%lld%s", prefix, (long long)number, suffix);
            reader_add_node(reader, element, zone, name.at, host);
        }
    } while (rest.length > 0 && !document->failed);
    reader->platform->zones.at[zone].cluster->hosts =
        (uint32_t)reader->platform->zones.at[zone].members.count;

    buffer_clear(&name);
    buffer_printf(&name, "%s%s_router%s", prefix, document_text(document, element, "id", NULL),
                  suffix);
    const char *router = document_text(document, element, "router_id", "");
    if (reader->platform->zones.at[zone].cluster->topology == TOPOLOGY_FLAT)
        reader_add_node(reader, element, zone, *router ? router : name.at,
                        (struct node){.kind = NODE_ROUTER});
    buffer_free(&name);
}

static struct network_link optional_network_link(struct document *document, xmlNode *element,
                                                 const char *bandwidth, const char *latency,
                                                 bool fatpipe)
{
    return (struct network_link){
        document_quantity(document, element, bandwidth, BYTES_PER_SECOND, ""),
        latency ? document_quantity(document, element, latency, SECONDS, "") : 0, fatpipe};
}

void read_cluster(struct reader *reader, xmlNode *element, uint32_t parent)
{
    struct document *document = &reader->document;
    uint32_t zone = reader_add_zone(reader, element, parent, ROUTING_CLUSTER);
    if (zone == NO_ID)
        return;
    struct cluster *cluster = reader->platform->zones.at[zone].cluster = NEW(struct cluster, 1);
    int policy = document_choice(document, element, "sharing_policy", POLICIES, "SPLITDUPLEX");
    cluster->topology = (enum topology)document_choice(document, element, "topology",
                                                       "FLAT|TORUS|FAT_TREE|DRAGONFLY", "FLAT");
    cluster->shape = parse_shape(slice_of(document_text(document, element, "topo_parameters", "")));
    cluster->split_duplex = policy >= SPLITDUPLEX;
    cluster->cable =
        (struct network_link){document_quantity(document, element, "bw", BYTES_PER_SECOND, NULL),
                              document_quantity(document, element, "lat", SECONDS, NULL), false};
    cluster->backbone =
        optional_network_link(document, element, "bb_bw", "bb_lat",
                              document_choice(document, element, "bb_sharing_policy",
                                              "SHARED|FATPIPE", "SHARED") == FATPIPE);
    cluster->limiter = optional_network_link(document, element, "limiter_link", NULL, false);
    cluster->loopback =
        optional_network_link(document, element, "loopback_bw", "loopback_lat", true);
    add_hosts(reader, element, zone);
    struct error err;
    if (!cluster_check_shape(cluster, &err))
        document_fail(document, element, "%s", err.message);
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
