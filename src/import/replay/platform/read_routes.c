/* Links, and the routes made of them. */
#include "import/replay/platform/reader_internal.h"

static void name_link(struct reader *reader, xmlNode *element, const char *suffix,
                      struct named_link link)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s%s", document_text(&reader->document, element, "id", NULL), suffix);
    if (intern_add(&reader->link_names, buffer_slice(&name)) < reader->links.count)
        document_fail(&reader->document, element, "the name '%.60s' is used twice", name.at);
    else
        ARRAY_PUSH(reader->links, link);
    buffer_free(&name);
}

void read_link(struct reader *reader, xmlNode *element)
{
    struct document *document = &reader->document;
    int policy = document_choice(document, element, "sharing_policy", POLICIES, "SHARED");
    struct network_link network_link = {
        document_quantity(document, element, "bandwidth", BYTES_PER_SECOND, NULL),
        document_quantity(document, element, "latency", SECONDS, ""), policy == FATPIPE};
    struct named_link link;
    link.up = link.down = platform_add_network_link(reader->platform, network_link);
    if (policy >= SPLITDUPLEX) {
        link.down = platform_add_network_link(reader->platform, network_link);
        name_link(reader, element, "_UP", (struct named_link){link.up, link.up});
        name_link(reader, element, "_DOWN", (struct named_link){link.down, link.down});
    }
    name_link(reader, element, "", link);
}

static void read_hop(struct reader *reader, xmlNode *element, struct edge *forth, struct edge *back)
{
    enum { NONE, UP, DOWN };
    struct document *document = &reader->document;
    const char *name = document_text(document, element, "id", NULL);
    uint32_t id = intern_find(&reader->link_names, slice_of(name));
    int direction = document_choice(document, element, "direction", "NONE|UP|DOWN", "NONE");
    if (id == NO_ID) {
        document_fail(document, element, "there is no link '%.60s'", name);
        return;
    }
    document_skip_attributes(document, element);
    struct named_link link = reader->links.at[id];
    if ((link.up != link.down) != (direction != NONE))
        document_fail(document, element,
                      "a direction is needed on a split-duplex link, and only there");
    ARRAY_PUSH(forth->network_links, direction == DOWN ? link.down : link.up);
    ARRAY_PUSH(back->network_links, direction == DOWN ? link.up : link.down);
}

static uint32_t find_node(struct reader *reader, xmlNode *element, const char *attribute)
{
    const char *name = document_text(&reader->document, element, attribute, NULL);
    uint32_t node = intern_find(&reader->platform->names, slice_of(name));
    if (node == NO_ID)
        document_fail(&reader->document, element, "%s: there is no '%.60s'", attribute, name);
    return node;
}

/* Sets the member of the zone that a route starts or ends at, and the gateway in that. */
static void read_end(struct reader *reader, xmlNode *element, uint32_t zone,
                     const char *gateway_attribute, uint32_t *member, uint32_t *gateway)
{
    const struct platform *platform = reader->platform;
    *gateway = *member = find_node(reader, element, gateway_attribute + strlen("gw_"));
    if (*member == NO_ID)
        return;
    if (platform->nodes.at[*member].zone != zone)
        document_fail(&reader->document, element, "'%.60s' is not directly in this zone",
                      platform_name(platform, *member));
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

void read_route(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    struct edge forth = {0};
    read_end(reader, element, zone, "gw_src", &forth.from, &forth.entry);
    read_end(reader, element, zone, "gw_dst", &forth.to, &forth.exit);
    struct edge back = {forth.to, forth.from, forth.exit, forth.entry, {0}, true};
    bool symmetrical = document_choice(document, element, "symmetrical", "NO|YES", "YES");
    EACH_CHILD(child, document, element)
    {
        if (element_is(child, "link_ctn"))
            read_hop(reader, child, &forth, &back);
        else
            document_skip(document, child);
    }
    document_skip_attributes(document, element);
    if (forth.network_links.count == 0)
        document_fail(document, element, "a route needs a <link_ctn>");
    if (!platform_add_edge(reader->platform, zone, forth))
        document_fail(document, element, "this route is declared twice");
    reverse(&back.network_links);
    if (symmetrical)
        platform_add_edge(reader->platform, zone, back);
    else
        ARRAY_FREE(back.network_links);
}
