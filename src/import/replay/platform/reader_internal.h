/* What the files that read a platform share. */
#pragma once

#include "import/import.h"
#include "import/replay/platform/host_names.h"
#include "import/replay/platform/reader.h"

enum policy { SHARED, FATPIPE, SPLITDUPLEX, FULLDUPLEX };
#define POLICIES "SHARED|FATPIPE|SPLITDUPLEX|FULLDUPLEX"

/* A declared link. Both directions are one network link unless it is split-duplex. */
struct named_link {
    uint32_t up, down;
};

struct reader {
    struct document document;
    struct platform *platform;
    struct settings *settings;
    struct intern link_names;
    ARRAY(struct named_link) links;
};

/* The speed, cores and overheads of a <host>, or of each in a <cluster>. */
struct node reader_host(struct reader *reader, xmlNode *element);

void reader_add_node(struct reader *reader, xmlNode *element, uint32_t zone, const char *name,
                     struct node node);

/* NO_ID on failure. */
uint32_t reader_add_zone(struct reader *reader, xmlNode *element, uint32_t parent,
                         enum routing routing);

/* The link that the attributes bw and lat give to each host of a cluster or a cabinet. */
struct network_link reader_cable(struct reader *reader, xmlNode *element);

/* A split-duplex link also gets the names NAME_UP and NAME_DOWN. */
void reader_name_link(struct reader *reader, xmlNode *element, const char *name,
                      struct named_link link);

/* What an attribute names. On failure these give NO_ID. */
struct named_link reader_find_link(struct reader *reader, xmlNode *element, const char *attribute);
uint32_t reader_find_member(struct reader *reader, xmlNode *element, const char *attribute,
                            uint32_t zone);

void read_config(struct reader *reader, xmlNode *element);

/* The properties of a resource. `host` takes its overheads, and is NULL for other resources. */
void read_children(struct reader *reader, xmlNode *element, struct node *host);

/* Those of the node that was added last. They only count in a Vivaldi zone. */
void read_coordinates(struct reader *reader, xmlNode *element, uint32_t zone);

/* Each reads the element of its name, which stands in `zone`. */
void read_cluster(struct reader *reader, xmlNode *element, uint32_t zone);
void read_cabinet(struct reader *reader, xmlNode *element, uint32_t zone);
void read_peer(struct reader *reader, xmlNode *element, uint32_t zone);
void read_link(struct reader *reader, xmlNode *element, uint32_t zone);
void read_backbone(struct reader *reader, xmlNode *element, uint32_t zone);

/* These need all nodes and links to be known. */
void read_host_link(struct reader *reader, xmlNode *element, uint32_t zone);
void read_route(struct reader *reader, xmlNode *element, uint32_t zone);
void read_bypass(struct reader *reader, xmlNode *element, uint32_t zone);
