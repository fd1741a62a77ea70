/* Zones, hosts and settings. */
#include "import/replay/platform/reader_internal.h"
#include "simulate/platform/paths.h"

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
        document_fail(document, element, "%s=\"%.60s\" should give, for its pstate, %s", attribute,
                      speeds, units_example(FLOPS));
    if (host.cores == 0)
        document_fail(document, element, "a host needs at least one core");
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
    else if (reader->platform->zones.at[zone].routing == ROUTING_FLOYD &&
             reader->platform->zones.at[zone].members.count > MOST_FLOYD_MEMBERS)
        document_fail(&reader->document, element,
                      "a Floyd zone holds at most %d nodes; use Dijkstra", MOST_FLOYD_MEMBERS);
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

static void read_setting(struct reader *reader, xmlNode *element)
{
    struct document *document = &reader->document;
    struct slice key = slice_of(document_text(document, element, "id", NULL));
    struct slice value = slice_of(document_text(document, element, "value", NULL));
    struct error err;
    if (slice_is(key, "network/model") && !slice_is(value, "SMPI"))
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "network/model has no effect here, as under smpirun; give it with --cfg");
    else if (!config_knows(key))
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "the setting %.*s is not modelled, and is left out", SLICE_QUOTED(key));
    else if (!config_set(reader->config, key, value, &err))
        document_fail(document, element, "%s", err.message);
}

/* Properties are the user's own data, and mean nothing to SimGrid's timing either. */
static void note_extras(struct document *document, xmlNode *element)
{
    document_skip_attributes(document, element);
    EACH_CHILD(child, document, element)
    if (!element_is(child, "prop"))
        document_skip(document, child);
}

static bool is_any_of(const xmlNode *element, const char *names)
{
    for (struct slice rest = slice_of(names); rest.length > 0;)
        if (slice_is(slice_take_until(&rest, '|'), (const char *)element->name))
            return true;
    return false;
}

/* False if it is none of these. */
static bool read_resource(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    if (element_is(element, "host"))
        reader_add_node(reader, element, zone, document_text(document, element, "id", NULL),
                        reader_host(reader, element));
    else if (element_is(element, "router"))
        reader_add_node(reader, element, zone, document_text(document, element, "id", NULL),
                        (struct node){.kind = NODE_ROUTER});
    else if (element_is(element, "link"))
        read_link(reader, element);
    else if (element_is(element, "cluster"))
        read_cluster(reader, element, zone);
    else
        return false;
    note_extras(document, element);
    return true;
}

static void push_children(pending_list *stack, xmlNode *parent, uint32_t zone)
{
    for (xmlNode *child = xmlLastElementChild(parent); child;
         child = xmlPreviousElementSibling(child))
        ARRAY_PUSH(*stack, (struct pending){child, zone});
}

static void read_element(struct reader *reader, struct pending next, pending_list *stack,
                         pending_list *routes)
{
    static const enum routing routings[] = {ROUTING_FULL, ROUTING_FLOYD, ROUTING_DIJKSTRA,
                                            ROUTING_DIJKSTRA, ROUTING_FULL};
    struct document *document = &reader->document;
    xmlNode *element = next.element;
    if (is_any_of(element, "zone|AS")) {
        int choice = document_choice(document, element, "routing",
                                     "Full|Floyd|Dijkstra|DijkstraCache|None", NULL);
        push_children(stack, element,
                      reader_add_zone(reader, element, next.zone, routings[choice]));
        document_skip_attributes(document, element);
    } else if (is_any_of(element, "route|zoneRoute|ASroute")) {
        ARRAY_PUSH(*routes, next);
    } else if (element_is(element, "config")) {
        EACH_CHILD(child, document, element)
        read_setting(reader, child);
    } else if (is_any_of(element, "cabinet|peer|include|host_link|backbone")) {
        document_fail(document, element,
                      "this is not modelled, and the platform is incomplete without it");
    } else if (!element_is(element, "prop") && !read_resource(reader, element, next.zone)) {
        document_skip(document, element);
    }
}

static void read_tree(struct reader *reader, xmlNode *root)
{
    pending_list stack = {0};
    pending_list routes = {0};
    push_children(&stack, root, 0);
    while (stack.count > 0 && !reader->document.failed)
        read_element(reader, stack.at[--stack.count], &stack, &routes);
    for (size_t i = 0; i < routes.count && !reader->document.failed; i++)
        read_route(reader, routes.at[i].element, routes.at[i].zone);
    ARRAY_FREE(stack);
    ARRAY_FREE(routes);
    ARRAY_EACH (node, reader->platform->nodes)
        if (node->kind == NODE_HOST)
            return;
    document_fail(&reader->document, root, "there is no host; is this a deployment?");
}

struct platform *platform_read(const char *path, struct config *config, struct builder *builder,
                               struct error *err)
{
    struct reader reader = {.platform = platform_new(), .config = config};
    xmlNode *root = document_open(&reader.document, path, builder, err);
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
