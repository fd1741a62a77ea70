/* Takes the definitions as they come. resolve.c connects them. */
#include "import/otf2/definitions.h"

#include <math.h>

/* libotf2 sets the callbacks' parameters, and few of them matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* False if the id is taken: the first definition stands. */
static bool claim(struct definitions *d, enum definition_kind kind, uint32_t id, size_t index)
{
    if (id == OTF2_UNDEFINED_UINT32 || index >= NO_ID || definitions_find(d, kind, id) != NO_ID)
        return false;
    *pair_map_at(&d->index_of, kind, id) = (uint32_t)index;
    return true;
}

static OTF2_CallbackCode on_clock(void *context, uint64_t resolution, uint64_t offset,
                                  uint64_t length, uint64_t date)
{
    struct definitions *d = context;
    d->ticks_per_second = resolution;
    d->first_tick = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *context, uint32_t id, const char *text)
{
    struct definitions *d = context;
    claim(d, DEF_STRING, id, intern_add(&d->strings, slice_of(text)));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_attribute(void *context, uint32_t id, uint32_t name,
                                      uint32_t description, OTF2_Type type)
{
    struct definitions *d = context;
    ARRAY_PUSH(d->attributes,
               (struct attribute_definition){.id = id, .name_id = name, .type = type});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *context, uint32_t id, uint32_t name, uint32_t class,
                                 uint32_t parent)
{
    struct definitions *d = context;
    if (claim(d, DEF_NODE, id, d->nodes.count))
        ARRAY_PUSH(d->nodes, (struct node_definition){
                                 .name_id = name, .class_id = class, .parent_id = parent});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_process(void *context, uint32_t id, uint32_t name,
                                    OTF2_LocationGroupType type, uint32_t node, uint32_t creator)
{
    struct definitions *d = context;
    if (claim(d, DEF_PROCESS, id, d->processes.count))
        ARRAY_PUSH(d->processes, (struct process_definition){
                                     .name_id = name,
                                     .node_id = node,
                                     .creator_id = creator,
                                     .is_accelerator = type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR,
                                     .rank = NO_RANK,
                                     .main = NO_ID});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_process_property(void *context, uint32_t process, uint32_t name,
                                             OTF2_Type type, OTF2_AttributeValue value)
{
    struct definitions *d = context;
    if (type == OTF2_TYPE_INT32)
        ARRAY_PUSH(d->properties, (struct process_property){.process_id = process,
                                                            .name_id = name,
                                                            .value = value.int32});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *context, uint64_t id, uint32_t name,
                                     OTF2_LocationType type, uint64_t events, uint32_t process)
{
    struct definitions *d = context;
    if (id != OTF2_UNDEFINED_LOCATION && definitions_location(d, id) == NO_ID) {
        *pair_map_at_wide(&d->location_of, id) = (uint32_t)d->locations.count;
        ARRAY_PUSH(
            d->locations,
            (struct location_definition){
                .id = id, .name_id = name, .process_id = process, .type = type, .events = events});
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location_property(void *context, uint64_t location, uint32_t name,
                                              OTF2_Type type, OTF2_AttributeValue value)
{
    struct definitions *d = context;
    if (type == OTF2_TYPE_UINT64)
        ARRAY_PUSH(d->location_properties,
                   (struct location_property){location, value.uint64, name});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *context, uint32_t id, uint32_t name,
                                   uint32_t canonical_name, uint32_t description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, uint32_t file, uint32_t first_line,
                                   uint32_t last_line)
{
    struct definitions *d = context;
    d->marks_mpi_regions |= paradigm == OTF2_PARADIGM_MPI;
    if (claim(d, DEF_REGION, id, d->regions.count))
        ARRAY_PUSH(d->regions, (struct region_definition){
                                   .name_id = name,
                                   .canonical_name_id = canonical_name,
                                   .description_id = description,
                                   .file_id = file,
                                   .line = first_line == OTF2_UNDEFINED_UINT32 ? 0 : first_line,
                                   .paradigm = paradigm,
                                   .role = role});
    return OTF2_CALLBACK_SUCCESS;
}

/* EZTrace uses a group's id again, so here the latest stands. Communicators keep the one they had.
 */
static OTF2_CallbackCode on_group(void *context, uint32_t id, uint32_t name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count,
                                  const uint64_t *members)
{
    struct definitions *d = context;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
        claim(d, DEF_GROUP_OF_PARADIGM, paradigm, d->groups.count);
    else if (type != OTF2_GROUP_TYPE_COMM_GROUP && type != OTF2_GROUP_TYPE_COMM_SELF)
        return OTF2_CALLBACK_SUCCESS;
    if (type != OTF2_GROUP_TYPE_COMM_LOCATIONS || definitions_find(d, DEF_GROUP, id) == NO_ID)
        *pair_map_at(&d->index_of, DEF_GROUP, id) = (uint32_t)d->groups.count;
    struct group_definition group = {.type = type,
                                     .paradigm = paradigm,
                                     .has_global_members = flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS};
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(group.member_ids, members[i]);
    ARRAY_PUSH(d->groups, group);
    return OTF2_CALLBACK_SUCCESS;
}

static size_t size_of(const struct definitions *d,
                      const struct communicator_definition *communicator)
{
    return communicator->groups[0] == NO_ID
               ? 0
               : d->groups.at[communicator->groups[0]].member_ids.count;
}

/* EZTrace's I/O module takes the ids of MPI's first communicators for its own, of one member. */
static OTF2_CallbackCode on_intercommunicator(void *context, uint32_t id, uint32_t name,
                                              uint32_t group, uint32_t other_group, uint32_t parent,
                                              OTF2_CommFlag flags)
{
    struct definitions *d = context;
    struct communicator_definition communicator = {
        .id = id,
        .name_id = name,
        .group_ids = {group, other_group},
        .groups = {definitions_find(d, DEF_GROUP, group), NO_ID}};
    uint32_t known = definitions_find(d, DEF_COMMUNICATOR, id);
    if (claim(d, DEF_COMMUNICATOR, id, d->communicators.count))
        ARRAY_PUSH(d->communicators, communicator);
    else if (known != NO_ID && size_of(d, &communicator) > size_of(d, &d->communicators.at[known]))
        d->communicators.at[known] = communicator;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *context, uint32_t id, uint32_t name, uint32_t group,
                                         uint32_t parent, OTF2_CommFlag flags)
{
    return on_intercommunicator(context, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_window(void *context, uint32_t id, uint32_t name, uint32_t communicator,
                                   OTF2_RmaWinFlag flags)
{
    claim(context, DEF_WINDOW, id, communicator);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_parameter(void *context, uint32_t id, uint32_t name,
                                      OTF2_ParameterType type)
{
    claim(context, DEF_PARAMETER, id, name);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_site(void *context, uint32_t id, uint32_t file, uint32_t line)
{
    struct definitions *d = context;
    if (claim(d, DEF_SITE, id, d->sites.count))
        ARRAY_PUSH(d->sites, (struct site_definition){.file_id = file, .line = line});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_calling_context(void *context, uint32_t id, uint32_t region,
                                            uint32_t site, uint32_t parent)
{
    struct definitions *d = context;
    if (claim(d, DEF_CALLING_CONTEXT, id, d->contexts.count))
        ARRAY_PUSH(d->contexts, (struct context_definition){region, site, parent});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_member(void *context, uint32_t id, uint32_t name, uint32_t description,
                                   OTF2_MetricType type, OTF2_MetricMode mode, OTF2_Type value_type,
                                   OTF2_Base base, int64_t exponent, uint32_t unit)
{
    struct definitions *d = context;
    if (claim(d, DEF_METRIC_MEMBER, id, d->members.count))
        ARRAY_PUSH(d->members,
                   (struct member_definition){
                       .name_id = name,
                       .unit_id = unit,
                       .type = type,
                       .mode = mode,
                       .scale = pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent)});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_class(void *context, uint32_t id, uint8_t count,
                                         const uint32_t *members, OTF2_MetricOccurrence occurrence,
                                         OTF2_RecorderKind recorder)
{
    struct definitions *d = context;
    if (claim(d, DEF_METRIC, id, d->metrics.count)) {
        ARRAY_PUSH(d->metrics, (struct metric_definition){.class_id = id,
                                                          .scope = OTF2_SCOPE_LOCATION,
                                                          .scope_id = OTF2_UNDEFINED_LOCATION});
        for (uint8_t i = 0; i < count; i++)
            ARRAY_PUSH(ARRAY_LAST(d->metrics).member_ids, members[i]);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_instance(void *context, uint32_t id, uint32_t class,
                                            uint64_t recorder, OTF2_MetricScope scope,
                                            uint64_t scope_id)
{
    struct definitions *d = context;
    if (claim(d, DEF_METRIC, id, d->metrics.count))
        ARRAY_PUSH(d->metrics, (struct metric_definition){
                                   .class_id = class, .scope = scope, .scope_id = scope_id});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_unknown(void *context)
{
    ((struct definitions *)context)->has_unknown_records = true;
    return OTF2_CALLBACK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_GlobalDefReaderCallbacks *callbacks_new(void)
{
    OTF2_GlobalDefReaderCallbacks *c = memory_checked(OTF2_GlobalDefReaderCallbacks_New());
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(c, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(c, on_string);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(c, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(c, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(c, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupPropertyCallback(c, on_process_property);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(c, on_location);
    OTF2_GlobalDefReaderCallbacks_SetLocationPropertyCallback(c, on_location_property);
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(c, on_unknown);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(c, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(c, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(c, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(c, on_intercommunicator);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(c, on_window);
    OTF2_GlobalDefReaderCallbacks_SetParameterCallback(c, on_parameter);
    OTF2_GlobalDefReaderCallbacks_SetSourceCodeLocationCallback(c, on_site);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(c, on_calling_context);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(c, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(c, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(c, on_metric_instance);
    return c;
}

bool definitions_read(struct definitions *d, OTF2_Reader *reader, uint64_t records)
{
    OTF2_GlobalDefReader *file = OTF2_Reader_GetGlobalDefReader(reader);
    if (!file)
        return false;
    OTF2_GlobalDefReaderCallbacks *callbacks = callbacks_new();
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, file, callbacks, d);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    uint64_t read;
    OTF2_ErrorCode status = OTF2_Reader_ReadGlobalDefinitions(reader, file, records, &read);
    OTF2_Reader_CloseGlobalDefReader(reader, file);
    return status == OTF2_SUCCESS;
}

void definitions_free(struct definitions *d)
{
    ARRAY_EACH (group, d->groups) {
        ARRAY_FREE(group->member_ids);
        memory_free(group->locations);
    }
    ARRAY_EACH (metric, d->metrics)
        ARRAY_FREE(metric->member_ids);
    pair_map_free(&d->index_of);
    pair_map_free(&d->location_of);
    intern_free(&d->strings);
    ARRAY_FREE(d->nodes);
    ARRAY_FREE(d->processes);
    ARRAY_FREE(d->locations);
    ARRAY_FREE(d->regions);
    ARRAY_FREE(d->groups);
    ARRAY_FREE(d->communicators);
    ARRAY_FREE(d->members);
    ARRAY_FREE(d->metrics);
    ARRAY_FREE(d->sites);
    ARRAY_FREE(d->attributes);
    ARRAY_FREE(d->properties);
    ARRAY_FREE(d->location_properties);
    ARRAY_FREE(d->contexts);
}
