/* What the writer and the reader of a .lanes file agree on. A new fact goes into a section
 * (sections.c). Any other change to the bytes needs a new version, and old ones must still open. */
#pragma once

#include "base/hash.h"
#include "model/lanes/lanes.h"

enum { LANES_VERSION = 2, WORD_BYTES = sizeof(uint64_t) };

#define LANES_END_MARK "end-lanes\n"

struct lanes_header {
    char mark[16];
    uint64_t version;
};

struct lanes_footer {
    uint64_t catalogue_offset; /* it reaches up to the footer */
    uint64_t catalogue_checksum;
    char mark[16];
};

struct block_place {
    uint64_t offset, checksum;
};

/* A block's checksum starts from its offset, so that two which have changed places fail. */
static inline uint64_t lanes_checksum(const void *bytes, size_t size, uint64_t offset)
{
    return XXH3_64bits_withSeed(bytes, size, offset);
}

/* Those before the requests start with a time. */
enum table_kind {
    TABLE_OF_STATES,
    TABLE_OF_EVENTS,
    TABLE_OF_STEPS,
    TABLE_OF_LINKS,
    TABLE_OF_HALVES,
    TABLE_OF_REQUESTS,
    TABLE_OF_KEYS,
    TABLE_OF_FIELDS,
};

struct listed_table {
    struct table *table;
    enum table_kind kind;
    uint32_t owner; /* the level of states, or the side of halves and requests */
};

typedef ARRAY(struct listed_table) table_list;

/* All tables of a trace, in the order that the catalogue has them in. */
table_list lanes_list_tables(const struct trace *whole);
