/* Links, and the routes made of them. */
#include "import/replay/platform/reader_internal.h"
#include "simulate/platform/bypass.h"

static void add_link_name(struct reader *reader, xmlNode *element, const char *stem,
                          const char *suffix, struct named_link link)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s%s", stem, suffix);
    if (intern_add(&reader->link_names, buffer_slice(&name)) < reader->links.count)
        document_fail(&reader->document, element, "the name '%.60s' is used twice", name.at);
    else
        ARRAY_PUSH(reader->links, link);
    buffer_free(&name);
}

void reader_name_link(struct reader *reader, xmlNode *element, const char *name,
                      struct named_link link)
{
    if (link.up != link.down) {
        add_link_name(reader, element, name, "_UP", (struct named_link){link.up, link.up});
        add_link_name(reader, element, name, "_DOWN", (struct named_link){link.down, link.down});
    }
    add_link_name(reader, element, name, "", link);
}

void read_link(struct reader *reader, xmlNode *element, uint32_t zone)
{
    (void)zone; /* a link can be used from any zone */
    struct document *document = &reader->document;
    int policy = document_choice(document, element, "sharing_policy", POLICIES, "SHARED");
    struct network_link network_link = {
        document_quantity(document, element, "bandwidth", BYTES_PER_SECOND, NULL),
        document_quantity(document, element, "latency", SECONDS, ""), policy == FATPIPE};
    struct named_link link;
    link.up = link.down = platform_add_network_link(reader->platform, network_link);
    if (policy >= SPLITDUPLEX)
        link.down = platform_add_network_link(reader->platform, network_link);
    reader_name_link(reader, element, document_text(document, element, "id", NULL), link);
    read_children(reader, element, NULL);
}

struct named_link reader_find_link(struct reader *reader, xmlNode *element, const char *attribute)
{
    const char *name = document_text(&reader->document, element, attribute, NULL);
    uint32_t id = intern_find(&reader->link_names, slice_of(name));
    if (id != NO_ID)
        return reader->links.at[id];
    if (strcmp(name, "__loopback__") == 0)
        return (struct named_link){LOOPBACK, LOOPBACK};
    document_fail(&reader->document, element, "there is no link '%.60s'", name);
    return (struct named_link){NO_ID, NO_ID};
}

static void read_hop(struct reader *reader, xmlNode *element, struct edge *forth, struct edge *back)
{
    enum { NONE, UP, DOWN };
    struct document *document = &reader->document;
    struct named_link link = reader_find_link(reader, element, "id");
    int direction = document_choice(document, element, "direction", "NONE|UP|DOWN", "NONE");
    document_skip_attributes(document, element);
    if ((link.up != link.down) != (direction != NONE))
        document_fail(document, element,
                      "a direction is needed on a split-duplex link, and only there");
    ARRAY_PUSH(forth->network_links, direction == DOWN ? link.down : link.up);
    ARRAY_PUSH(back->network_links, direction == DOWN ? link.up : link.down);
}

/* Gives `back` the same links in the same order, each in its other direction. */
static void read_hops(struct reader *reader, xmlNode *route, struct edge *forth, struct edge *back)
{
    EACH_CHILD(child, &reader->document, route)
    {
        if (element_is(child, "link_ctn"))
            read_hop(reader, child, forth, back);
        else
            document_skip(&reader->document, child);
    }
}

static uint32_t find_node(struct reader *reader, xmlNode *element, const char *attribute)
{
    const char *name = document_text(&reader->document, element, attribute, NULL);
    uint32_t node = intern_find(&reader->platform->names, slice_of(name));
    if (node == NO_ID)
        document_fail(&reader->document, element, "%s: there is no '%.60s'", attribute, name);
    return node;
}

uint32_t reader_find_member(struct reader *reader, xmlNode *element, const char *attribute,
                            uint32_t zone)
{
    uint32_t node = find_node(reader, element, attribute);
    if (node == NO_ID || reader->platform->nodes.at[node].zone == zone)
        return node;
    document_fail(&reader->document, element, "'%.60s' is not directly in this zone",
                  platform_name(reader->platform, node));
    return NO_ID;
}

/* Sets the member of the zone that a route starts or ends at, and the gateway in that. */
static void read_end(struct reader *reader, xmlNode *element, uint32_t zone,
                     const char *gateway_attribute, uint32_t *member, uint32_t *gateway)
{
    const struct platform *platform = reader->platform;
    *gateway = *member =
        reader_find_member(reader, element, gateway_attribute + strlen("gw_"), zone);
    if (*member == NO_ID)
        return;
    if (platform->nodes.at[*member].kind == NODE_ZONE)
        *gateway = find_node(reader, element, gateway_attribute);
    if (*gateway != NO_ID && (platform->nodes.at[*gateway].kind == NODE_ZONE ||
                              !platform_is_within(platform, *gateway, *member)))
        document_fail(&reader->document, element, "%s must be a host or router in '%.60s'",
                      gateway_attribute, platform_name(platform, *member));
}

static void reverse(network_link_list *network_links)
{
    for (size_t i = 0; i < network_links->count / 2; i++) {
        uint32_t first = network_links->at[i];
        network_links->at[i] = network_links->at[network_links->count - 1 - i];
        network_links->at[network_links->count - 1 - i] = first;
    }
}

static void check_route_suits_zone(struct reader *reader, xmlNode *element, const struct zone *zone,
                                   const struct edge *edge)
{
    if (zone->routing == ROUTING_NONE)
        document_fail(&reader->document, element, "a zone with routing=\"None\" has no routes");
    else if (zone->star && edge->from != edge->to)
        document_fail(&reader->document, element,
                      "in this kind of zone, a route can only lead from a host to itself");
    else if (edge->network_links.count == 0)
        document_fail(&reader->document, element, "a route needs a <link_ctn>");
}

void read_route(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    struct edge forth = {0};
    read_end(reader, element, zone, "gw_src", &forth.from, &forth.entry);
    read_end(reader, element, zone, "gw_dst", &forth.to, &forth.exit);
    struct edge back = {forth.to, forth.from, forth.exit, forth.entry, {0}, true};
    bool symmetrical = document_choice(document, element, "symmetrical", "NO|YES", "YES");
    read_hops(reader, element, &forth, &back);
    check_route_suits_zone(reader, element, &reader->platform->zones.at[zone], &forth);
    if (!platform_add_edge(reader->platform, zone, forth))
        document_fail(document, element, "this route is declared twice");
    reverse(&back.network_links);
    if (symmetrical)
        platform_add_edge(reader->platform, zone, back);
    else
        ARRAY_FREE(back.network_links);
}

static bool is_zone(const struct reader *reader, uint32_t node)
{
    return node != NO_ID && reader->platform->nodes.at[node].kind == NODE_ZONE;
}

/* The gateway of a bypass may lie anywhere. */
static uint32_t find_bypass_gateway(struct reader *reader, xmlNode *element, const char *attribute,
                                    uint32_t end)
{
    uint32_t gateway = is_zone(reader, end) ? find_node(reader, element, attribute) : end;
    if (is_zone(reader, gateway))
        document_refuse_value(&reader->document, element, attribute, "name a host or a router");
    return gateway;
}

/* SimGrid looks for a bypass in the lowest zone that holds both ends, and only between two of that
 * zone's own hosts or between two zones. */
static bool can_apply(const struct reader *reader, uint32_t zone, const struct edge *bypass)
{
    const struct node *nodes = reader->platform->nodes.at;
    if (is_zone(reader, bypass->from) || is_zone(reader, bypass->to))
        return is_zone(reader, bypass->from) && is_zone(reader, bypass->to);
    return nodes[bypass->from].zone == zone && nodes[bypass->to].zone == zone;
}

void read_bypass(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    struct edge forth = {0};
    struct edge back = {0};
    forth.from = find_node(reader, element, "src");
    forth.to = find_node(reader, element, "dst");
    forth.entry = find_bypass_gateway(reader, element, "gw_src", forth.from);
    forth.exit = find_bypass_gateway(reader, element, "gw_dst", forth.to);
    read_hops(reader, element, &forth, &back);
    ARRAY_FREE(back.network_links); /* a bypass is one-way */
    if (!document->failed && !can_apply(reader, zone, &forth))
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "this bypass has no effect, as under smpirun: it must join two zones, or "
                        "two hosts of this zone");
    if (!bypass_add(&reader->platform->zones.at[zone], forth))
        document_fail(document, element, "this route is declared twice");
}
