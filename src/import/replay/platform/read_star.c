/* What Cluster and Vivaldi zones hold: cabinets, peers, a backbone and the links of each host. */
#include "import/replay/platform/reader_internal.h"
#include "simulate/platform/star.h"

/* NULL, and a failure, unless the zone is of the kind that the element belongs in. */
static struct star *star_of(struct reader *reader, xmlNode *element, uint32_t zone, bool belongs)
{
    if (!belongs)
        document_fail(&reader->document, element, "this belongs in a zone with routing=\"%s\"",
                      element_is(element, "peer") ? "Vivaldi" : "Cluster");
    return reader->document.failed ? NULL : reader->platform->zones.at[zone].star;
}

static enum routing routing_of(const struct reader *reader, uint32_t zone)
{
    return reader->platform->zones.at[zone].routing;
}

static struct spoke *newest_spoke(struct reader *reader, struct star *star)
{
    return star_spoke(star, ARRAY_LAST(reader->platform->nodes).vertex);
}

/* SimGrid calls a host's own links link_HOST_UP and link_HOST_DOWN. */
static void add_own_links(struct reader *reader, xmlNode *element, struct star *star,
                          const char *host, struct network_link up, struct network_link down)
{
    if (reader->document.failed)
        return;
    struct named_link link;
    link.up = platform_add_network_link(reader->platform, up);
    link.down = platform_add_network_link(reader->platform, down);
    struct buffer name = {0};
    buffer_printf(&name, "link_%s", host);
    reader_name_link(reader, element, name.at, link);
    buffer_free(&name);
    star_attach(newest_spoke(reader, star), link.up, link.down);
}

void read_coordinates(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    const char *text = document_text(document, element, "coordinates", "");
    if (routing_of(reader, zone) != ROUTING_VIVALDI || document->failed || text[0] == '\0')
        return;
    struct spoke *spoke = newest_spoke(reader, reader->platform->zones.at[zone].star);
    double *const coordinates[] = {&spoke->x_ms, &spoke->y_ms, &spoke->height_ms};
    struct slice rest = slice_of(text);
    spoke->has_coordinates = true;
    for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
        rest = slice_trimmed(rest);
        spoke->has_coordinates &= decimal_parse_real(slice_take_until(&rest, ' '), coordinates[i]);
    }
    if (!spoke->has_coordinates || slice_trimmed(rest).length > 0)
        document_refuse_value(document, element, "coordinates", "be three numbers, as in 3 4 0.5");
}

void read_peer(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    const char *name = document_text(document, element, "id", NULL);
    struct star *star = star_of(reader, element, zone, routing_of(reader, zone) == ROUTING_VIVALDI);
    struct network_link up = {
        .bandwidth = document_quantity(document, element, "bw_out", BYTES_PER_SECOND, NULL)};
    struct network_link down = {
        .bandwidth = document_quantity(document, element, "bw_in", BYTES_PER_SECOND, NULL)};
    reader_add_node(reader, element, zone, name, reader_host(reader, element));
    add_own_links(reader, element, star, name, up, down);
    read_coordinates(reader, element, zone);
}

void read_cabinet(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct document *document = &reader->document;
    struct star *star = star_of(reader, element, zone, routing_of(reader, zone) == ROUTING_STAR);
    document_text(document, element, "id", "");
    struct node host = reader_host(reader, element);
    struct network_link cable = reader_cable(reader, element);
    struct host_names names = host_names_of(document, element);
    while (host_names_next(&names)) {
        reader_add_node(reader, element, zone, names.name.at, host);
        add_own_links(reader, element, star, names.name.at, cable, cable);
    }
    buffer_free(&names.name);
}

void read_backbone(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct star *star = star_of(reader, element, zone, routing_of(reader, zone) == ROUTING_STAR);
    if (star && star->backbone != NO_ID)
        document_fail(&reader->document, element, "a zone has one backbone at most");
    read_link(reader, element, zone);
    if (star && !reader->document.failed)
        star->backbone = ARRAY_LAST(reader->links).up;
}

static uint32_t find_one_way_link(struct reader *reader, xmlNode *element, const char *attribute)
{
    struct named_link link = reader_find_link(reader, element, attribute);
    if (link.up != link.down)
        document_refuse_value(&reader->document, element, attribute,
                              "end in _UP or _DOWN, since the link is split-duplex");
    return link.up;
}

void read_host_link(struct reader *reader, xmlNode *element, uint32_t zone)
{
    struct star *star =
        star_of(reader, element, zone, reader->platform->zones.at[zone].star != NULL);
    uint32_t node = reader_find_member(reader, element, "id", zone);
    uint32_t up = find_one_way_link(reader, element, "up");
    uint32_t down = find_one_way_link(reader, element, "down");
    if (reader->document.failed)
        return;
    struct spoke *spoke = star_spoke(star, reader->platform->nodes.at[node].vertex);
    if (spoke->is_attached)
        document_fail(&reader->document, element, "'%.60s' has its links already",
                      platform_name(reader->platform, node));
    star_attach(spoke, up, down);
}
