/* An archive's global definitions. Its ids are sparse, and may be repeated or dangling, so each
 * kind has a table of its own. A member named `..._id` is the archive's id; the others index these
 * tables. */
#pragma once

#include "base/pair_map.h"
#include "model/trace.h"
#include "otf2/library.h"

enum definition_kind {
    DEF_STRING,
    DEF_NODE,
    DEF_PROCESS,
    DEF_REGION,
    DEF_GROUP,
    DEF_GROUP_OF_PARADIGM,
    DEF_COMMUNICATOR,
    DEF_WINDOW,
    DEF_METRIC,
    DEF_METRIC_MEMBER,
    DEF_PARAMETER,
    DEF_SITE,
    DEF_CALLING_CONTEXT,
};

struct node_definition {
    uint32_t name_id, class_id, parent_id;
};

/* A location group: a process, or a context on an accelerator. */
struct process_definition {
    uint32_t name_id, node_id, creator_id;
    bool is_accelerator;
    int32_t rank;
    uint32_t main; /* the location that shares the process's lane, or NO_ID */
};

struct location_definition {
    uint64_t id;
    uint32_t name_id, process_id;
    uint32_t process;
    OTF2_LocationType type;
    uint64_t events; /* as stated */
};

struct location_property {
    uint64_t location_id, value;
    uint32_t name_id;
};

/* A frame of an unwound call stack. Its site is the line that it is at. */
struct context_definition {
    uint32_t region_id, site_id, parent_id;
};

struct region_definition {
    uint32_t name_id, canonical_name_id, description_id, file_id, line;
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
};

struct group_definition {
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    bool has_global_members;
    ARRAY(uint64_t) member_ids;
    uint32_t *locations; /* of the members; NO_ID where one is undefined */
};

struct communicator_definition {
    uint32_t id, name_id;
    uint32_t group_ids[2], groups[2]; /* the second is NO_ID except in an intercommunicator */
};

struct member_definition {
    uint32_t name_id, unit_id;
    OTF2_MetricType type;
    OTF2_MetricMode mode;
    double scale;
};

/* A class has members. An instance has a class and a scope. */
struct metric_definition {
    ARRAY(uint32_t) member_ids;
    uint32_t class_id;
    OTF2_MetricScope scope;
    uint64_t scope_id;
};

struct site_definition {
    uint32_t file_id, line;
};

struct attribute_definition {
    uint32_t id, name_id;
    OTF2_Type type;
};

struct process_property {
    uint32_t process_id, name_id;
    int32_t value;
};

struct definitions {
    uint64_t ticks_per_second, first_tick;
    struct pair_map index_of;    /* by kind and id */
    struct pair_map location_of; /* by the two halves of its id */
    struct intern strings;
    ARRAY(struct node_definition) nodes;
    ARRAY(struct process_definition) processes;
    ARRAY(struct location_definition) locations;
    ARRAY(struct region_definition) regions;
    ARRAY(struct group_definition) groups;
    ARRAY(struct communicator_definition) communicators;
    ARRAY(struct member_definition) members;
    ARRAY(struct metric_definition) metrics;
    ARRAY(struct site_definition) sites;
    ARRAY(struct attribute_definition) attributes;
    ARRAY(struct process_property) properties;
    ARRAY(struct location_property) location_properties;
    ARRAY(struct context_definition) contexts;
    bool marks_mpi_regions, has_unknown_records;
};

/* Fills zeroed definitions from the first `records` of the file. False if libotf2 fails, and what
 * it has read is then kept. */
bool definitions_read(struct definitions *d, OTF2_Reader *reader, uint64_t records);

/* Gives locations their processes, processes their ranks, and groups their locations. */
void definitions_resolve(struct definitions *d);
void definitions_free(struct definitions *d);

/* NO_ID if it is undefined. For a window this is its communicator's id, and for a parameter its
 * name's. */
static inline uint32_t definitions_find(const struct definitions *d, enum definition_kind kind,
                                        uint32_t id)
{
    return pair_map_get(&d->index_of, kind, id);
}

static inline uint32_t definitions_location(const struct definitions *d, uint64_t id)
{
    return pair_map_get_wide(&d->location_of, id);
}

/* Empty if it is undefined. */
static inline struct slice definitions_text(const struct definitions *d, uint32_t id)
{
    uint32_t string = definitions_find(d, DEF_STRING, id);
    return string == NO_ID ? slice_of("") : intern_get(&d->strings, string);
}

/* The process that an accelerator works for, or NO_ID. */
uint32_t definitions_creator(const struct definitions *d, uint32_t process);

/* The group whose ranks the events of this location mean, or NULL. */
const struct group_definition *definitions_peer_group(const struct definitions *d,
                                                      uint32_t communicator, uint32_t location);

/* The location that has a rank in that group, or NO_ID. */
uint32_t definitions_peer(const struct definitions *d, const struct group_definition *group,
                          uint32_t location, uint32_t rank);
