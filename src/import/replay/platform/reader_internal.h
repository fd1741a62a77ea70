/* What the files that read a platform share. */
#pragma once

#include "import/import.h"
#include "import/replay/platform/document.h"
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
    struct config *config;
    struct intern link_names;
    ARRAY(struct named_link) links;
};

/* The speed and cores of a <host>, or of each in a <cluster>. */
struct node reader_host(struct reader *reader, xmlNode *element);

void reader_add_node(struct reader *reader, xmlNode *element, uint32_t zone, const char *name,
                     struct node node);

/* NO_ID on failure. */
uint32_t reader_add_zone(struct reader *reader, xmlNode *element, uint32_t parent,
                         enum routing routing);

void read_cluster(struct reader *reader, xmlNode *element, uint32_t parent);
void read_link(struct reader *reader, xmlNode *element);

/* A <route> or a <zoneRoute>, once all nodes and links are known. */
void read_route(struct reader *reader, xmlNode *element, uint32_t zone);
