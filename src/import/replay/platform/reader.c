/* Zones and hosts, and the walk over all elements. */
#include "import/replay/platform/reader_internal.h"

/* An element whose turn is still to come, in the zone that holds it. */
struct pending {
    xmlNode *element;
    uint32_t zone;
};

typedef ARRAY(struct pending) pending_list;

struct node reader_host(struct reader *reader, xmlNode *element)
{
    struct document *document = &reader->document;
    const char *attribute = xmlHasProp(element, (const xmlChar *)"power") ? "power" : "speed";
    const char *speeds = document_text(document, element, attribute, NULL);
    struct slice rest = slice_of(speeds);
    struct node host = {.kind = NODE_HOST,
                        .cores = (int)document_integer(document, element, "core", "1")};
    for (int64_t skipped = document_integer(document, element, "pstate", "0");
         skipped > 0 && rest.length > 0; skipped--)
        slice_take_until(&rest, ',');
    if (!units_parse(slice_take_until(&rest, ','), FLOPS, &host.speed) || host.speed <= 0)
        document_refuse_value(document, element, attribute, "give, for its pstate, %s",
                              units_example(FLOPS));
    if (host.cores == 0)
        document_fail(document, element, "a host needs at least one core");
    read_children(reader, element, &host);
    return host;
}

void reader_add_node(struct reader *reader, xmlNode *element, uint32_t zone, const char *name,
                     struct node node)
{
    if (reader->platform->nodes.count >= MOST_HOSTS)
        document_fail(&reader->document, element, "the platform is beyond the limit of %d hosts",
                      MOST_HOSTS);
    else if (platform_add_node(reader->platform, zone, slice_of(name), node) == NO_ID)
        document_fail(&reader->document, element, "the name '%.60s' is used twice", name);
}

uint32_t reader_add_zone(struct reader *reader, xmlNode *element, uint32_t parent,
                         enum routing routing)
{
    const char *name = document_text(&reader->document, element, "id", NULL);
    uint32_t zone = platform_add_zone(reader->platform, parent, slice_of(name), routing);
    if (zone == NO_ID)
        document_fail(&reader->document, element, "the name '%.60s' is used twice", name);
    return zone;
}

static void read_host(struct reader *reader, xmlNode *element, uint32_t zone)
{
    const char *name = document_text(&reader->document, element, "id", NULL);
    reader_add_node(reader, element, zone, name, reader_host(reader, element));
    read_coordinates(reader, element, zone);
}

static void read_router(struct reader *reader, xmlNode *element, uint32_t zone)
{
    const char *name = document_text(&reader->document, element, "id", NULL);
    reader_add_node(reader, element, zone, name, (struct node){.kind = NODE_ROUTER});
    read_coordinates(reader, element, zone);
    read_children(reader, element, NULL);
}

static const struct element_reader {
    const char *name;
    void (*read)(struct reader *reader, xmlNode *element, uint32_t zone);
    bool names_others; /* which may come later in the file */
} element_readers[] = {
    {.name = "host", .read = read_host},
    {.name = "router", .read = read_router},
    {.name = "link", .read = read_link},
    {.name = "cluster", .read = read_cluster},
    {.name = "cabinet", .read = read_cabinet},
    {.name = "peer", .read = read_peer},
    {.name = "backbone", .read = read_backbone},
    {.name = "host_link", .read = read_host_link, .names_others = true},
    {.name = "route", .read = read_route, .names_others = true},
    {.name = "zoneRoute", .read = read_route, .names_others = true},
    {.name = "ASroute", .read = read_route, .names_others = true},
    {.name = "bypassRoute", .read = read_bypass, .names_others = true},
    {.name = "bypassZoneRoute", .read = read_bypass, .names_others = true},
    {.name = "bypassASroute", .read = read_bypass, .names_others = true},
};

static const struct element_reader *element_reader_of(const xmlNode *element)
{
    for (size_t i = 0; i < COUNT_OF(element_readers); i++)
        if (element_is(element, element_readers[i].name))
            return &element_readers[i];
    return NULL;
}

static void read_resource(struct reader *reader, struct pending next)
{
    element_reader_of(next.element)->read(reader, next.element, next.zone);
    document_skip_attributes(&reader->document, next.element);
}

static void push_children(pending_list *stack, xmlNode *parent, uint32_t zone)
{
    for (xmlNode *child = xmlLastElementChild(parent); child;
         child = xmlPreviousElementSibling(child))
        ARRAY_PUSH(*stack, (struct pending){child, zone});
}

static void read_zone(struct reader *reader, struct pending next, pending_list *stack)
{
    static const enum routing routings[] = {ROUTING_FULL,     ROUTING_FLOYD, ROUTING_DIJKSTRA,
                                            ROUTING_DIJKSTRA, ROUTING_NONE,  ROUTING_STAR,
                                            ROUTING_VIVALDI};
    int choice = document_choice(&reader->document, next.element, "routing",
                                 "Full|Floyd|Dijkstra|DijkstraCache|None|Cluster|Vivaldi", NULL);
    push_children(stack, next.element,
                  reader_add_zone(reader, next.element, next.zone, routings[choice]));
    document_skip_attributes(&reader->document, next.element);
}

static void read_element(struct reader *reader, struct pending next, pending_list *stack,
                         pending_list *postponed)
{
    struct document *document = &reader->document;
    xmlNode *element = next.element;
    const struct element_reader *known = element_reader_of(element);
    if (known && known->names_others)
        ARRAY_PUSH(*postponed, next);
    else if (known)
        read_resource(reader, next);
    else if (element_is(element, "zone") || element_is(element, "AS"))
        read_zone(reader, next, stack);
    else if (element_is(element, "config"))
        read_config(reader, element);
    else if (element_is(element, "prop"))
        document_skip_property(document, element);
    else if (element_is(element, "include"))
        document_fail(document, element, "other files are not read; put their content in this one");
    else
        document_skip(document, element);
}

static void read_tree(struct reader *reader, xmlNode *root)
{
    pending_list stack = {0};
    pending_list postponed = {0};
    push_children(&stack, root, 0);
    while (stack.count > 0 && !reader->document.failed)
        read_element(reader, stack.at[--stack.count], &stack, &postponed);
    for (size_t i = 0; i < postponed.count && !reader->document.failed; i++)
        read_resource(reader, postponed.at[i]);
    ARRAY_FREE(stack);
    ARRAY_FREE(postponed);
    ARRAY_EACH (node, reader->platform->nodes)
        if (node->kind == NODE_HOST)
            return;
    document_fail(&reader->document, root, "there is no host; is this a deployment?");
}

struct platform *platform_read(const char *path, struct settings *settings, struct error *err)
{
    struct reader reader = {.platform = platform_new(), .settings = settings};
    xmlNode *root = document_open(&reader.document, path, settings->builder, err);
    if (root)
        read_tree(&reader, root);
    document_close(&reader.document);
    intern_free(&reader.link_names);
    ARRAY_FREE(reader.links);
    if (!reader.document.failed)
        return reader.platform;
    platform_free(reader.platform);
    return NULL;
}
