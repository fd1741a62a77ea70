/* The global definitions, written once the events have shown what is used. */
#include "base/text.h"
#include "export/otf2/region_kinds.h"
#include "export/otf2/writer.h"

/* Scalasca takes a region for MPI's only if this is its file. */
#define MPI_SOURCE "MPI"

struct definer {
    struct archive_writer *w;
    OTF2_GlobalDefWriter *out;
    uint32_t strings_written, groups;
    struct buffer text;
};

/* A string is defined before what refers to it. */
static uint32_t string(struct definer *d, const char *text)
{
    uint32_t id = string_for(d->w, text);
    for (; d->strings_written < intern_count(&d->w->strings); d->strings_written++)
        OTF2_GlobalDefWriter_WriteString(d->out, d->strings_written,
                                         intern_get(&d->w->strings, d->strings_written).at);
    return id;
}

static const char *type_name(const struct definer *d, uint32_t type)
{
    return trace_type(d->w->trace, type)->name;
}

static void define_attributes(struct definer *d)
{
    static const struct {
        const char *name, *description;
        OTF2_Type type;
    } attributes[ATTRIBUTES] = {
        [ATTRIBUTE_MESSAGE] = {.name = OWN_MESSAGE,
                               .description = "The same on both ends of a message",
                               .type = OTF2_TYPE_UINT32},
        [ATTRIBUTE_NOTES] = {.name = OWN_NOTES,
                             .description = "Bits for what OTF2 has no field for",
                             .type = OTF2_TYPE_UINT32},
        [ATTRIBUTE_SITE] = {.name = OWN_SITE,
                            .description = "Where the call was made",
                            .type = OTF2_TYPE_SOURCE_CODE_LOCATION},
        [ATTRIBUTE_COMMUNICATOR] = {.name = OWN_COMMUNICATOR,
                                    .description = "What the call was made on",
                                    .type = OTF2_TYPE_COMM},
        [ATTRIBUTE_PEER] = {.name = OWN_PEER,
                            .description = "The rank that the call is aimed at, or waits for",
                            .type = OTF2_TYPE_UINT32},
        [ATTRIBUTE_PEER_TAG] = {.name = OWN_PEER_TAG,
                                .description = "The tag that the call waits for",
                                .type = OTF2_TYPE_UINT32},
        [ATTRIBUTE_LINE] = {.name = OWN_LINE,
                            .description = "The line of the replayed action",
                            .type = OTF2_TYPE_UINT32},
    };
    for (uint32_t id = 0; id < ATTRIBUTES; id++) {
        uint32_t name = string(d, attributes[id].name);
        OTF2_GlobalDefWriter_WriteAttribute(d->out, id, name, string(d, attributes[id].description),
                                            attributes[id].type);
    }
}

static void define_nodes(struct definer *d)
{
    for (uint32_t id = 0; id < d->w->tiers.nodes.count; id++) {
        struct exported_node node = d->w->tiers.nodes.at[id];
        const struct container *container = trace_container(d->w->trace, node.container);
        uint32_t name = string(d, id == 0 ? OWN_ROOT_NODE : container->name);
        OTF2_GlobalDefWriter_WriteSystemTreeNode(
            d->out, id, name, string(d, id == 0 ? "machine" : type_name(d, container->type)),
            node.parent);
    }
}

static void define_processes(struct definer *d)
{
    for (uint32_t id = 0; id < d->w->tiers.processes.count; id++) {
        struct exported_process process = d->w->tiers.processes.at[id];
        buffer_clear(&d->text);
        if (process.rank != NO_RANK)
            buffer_printf(&d->text, "MPI Rank %d", process.rank);
        else if (process.container != NO_ID)
            buffer_add_text(&d->text, trace_container(d->w->trace, process.container)->name);
        OTF2_GlobalDefWriter_WriteLocationGroup(d->out, id, string(d, buffer_text(&d->text)),
                                                process.is_accelerator
                                                    ? OTF2_LOCATION_GROUP_TYPE_ACCELERATOR
                                                    : OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                process.node, process.creator);
        if (process.world_place != NO_ID && (int64_t)process.world_place != process.rank)
            OTF2_GlobalDefWriter_WriteLocationGroupProperty(
                d->out, id, string(d, OWN_RANK), OTF2_TYPE_INT32,
                (OTF2_AttributeValue){.int32 = process.rank});
    }
}

static void define_tick(struct definer *d, uint64_t location, const char *name, uint64_t tick)
{
    OTF2_GlobalDefWriter_WriteLocationProperty(d->out, location, string(d, name), OTF2_TYPE_UINT64,
                                               (OTF2_AttributeValue){.uint64 = tick});
}

static void define_locations(struct definer *d)
{
    const struct trace *trace = d->w->trace;
    for (size_t id = 0; id < d->w->tiers.locations.count; id++) {
        struct exported_location location = d->w->tiers.locations.at[id];
        const struct container *container =
            location.container == NO_ID ? NULL : trace_container(trace, location.container);
        buffer_clear(&d->text);
        buffer_add_text(&d->text, container ? container->name : "left out");
        if (container && location.track > 0)
            buffer_printf(
                &d->text, " (%s)",
                type_name(d, trace_track(trace, container->tracks.at[location.track])->type));
        bool is_stream = container && location.track == 0 && !location.is_program &&
                         strcmp(type_name(d, container->type), STREAM_TYPE) == 0;
        OTF2_GlobalDefWriter_WriteLocation(d->out, id, string(d, buffer_text(&d->text)),
                                           is_stream ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                                     : OTF2_LOCATION_TYPE_CPU_THREAD,
                                           location.events, location.process);
        if (container && !location.is_program) {
            define_tick(d, id, OWN_BEGIN, location.first_tick);
            define_tick(d, id, OWN_END, location.last_tick);
        }
    }
}

static void define_region(struct definer *d, uint32_t id, const struct value *value)
{
    struct region_kind kind = region_kind_of(value);
    /* Only its Paje type shows that a bare word such as "gather" is a call. */
    bool is_bare = value->role == VALUE_CALL && !value->call_alias &&
                   strcmp(value->name, value->short_name) == 0 && !strchr(value->name, ' ');
    buffer_clear(&d->text);
    buffer_printf(&d->text, "%s%s", is_bare ? "MPI_" : "", value->name);
    uint32_t name = string(d, buffer_text(&d->text));
    uint32_t canonical_name = value->call_alias ? string(d, value->call_alias) : name;
    buffer_clear(&d->text);
    buffer_printf(&d->text, "%s%s", value->role == VALUE_FUNCTION ? OWN_FUNCTION : OWN_STATE,
                  type_name(d, value->type));
    uint32_t description = string(d, buffer_text(&d->text));
    const char *source = value->role == VALUE_CALL ? MPI_SOURCE : value->source_file;
    uint32_t file = source ? string(d, source) : OTF2_UNDEFINED_STRING;
    OTF2_GlobalDefWriter_WriteRegion(d->out, id, name, canonical_name, description, kind.role,
                                     kind.paradigm, OTF2_REGION_FLAG_NONE, file, value->source_line,
                                     value->source_line);
}

static uint32_t define_group(struct definer *d, OTF2_GroupType type, world_places members)
{
    OTF2_GlobalDefWriter_WriteGroup(d->out, d->groups, string(d, ""), type, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, (uint32_t)members.count, members.at);
    ARRAY_FREE(members);
    return d->groups++;
}

static void define_communicator(struct definer *d, uint32_t id, uint32_t communicator)
{
    uint32_t groups[2];
    bool has_two = is_intercommunicator(d->w, communicator);
    for (int group = 0; group <= has_two; group++)
        groups[group] = define_group(d, OTF2_GROUP_TYPE_COMM_GROUP,
                                     communicator_members(d->w, communicator, group));
    uint32_t name =
        string(d, communicator == NO_ID ? "MPI_COMM_WORLD"
                                        : trace_communicator_name(d->w->trace, communicator));
    if (has_two)
        OTF2_GlobalDefWriter_WriteInterComm(d->out, id, name, groups[0], groups[1],
                                            OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    else
        OTF2_GlobalDefWriter_WriteComm(d->out, id, name, groups[0], OTF2_UNDEFINED_COMM,
                                       OTF2_COMM_FLAG_NONE);
}

static void define_communicators(struct definer *d)
{
    struct archive_writer *w = d->w;
    world_places locations = {0};
    ARRAY_EACH (process, w->tiers.world)
        ARRAY_PUSH(locations, w->tiers.processes.at[*process].first_location);
    if (locations.count == 0 && w->communicators.pairs.count == 0)
        return;
    define_group(d, OTF2_GROUP_TYPE_COMM_LOCATIONS, locations);
    if (w->communicators.pairs.count == 0)
        address_of(w, NO_ID, NO_ID);
    for (uint32_t id = 0; id < w->communicators.pairs.count; id++)
        define_communicator(d, id, w->communicators.pairs.at[id].first);
    for (uint32_t id = 0; id < w->windows.pairs.count; id++)
        OTF2_GlobalDefWriter_WriteRmaWin(d->out, id, string(d, "window"),
                                         w->windows.pairs.at[id].first, OTF2_RMA_WIN_FLAG_NONE);
}

static void define_series(struct definer *d)
{
    const struct archive_writer *w = d->w;
    uint32_t empty = string(d, "");
    for (uint32_t id = 0; id < w->metrics.pairs.count; id++) {
        OTF2_GlobalDefWriter_WriteMetricMember(
            d->out, id, string(d, type_name(d, w->metrics.pairs.at[id].first)), empty,
            OTF2_METRIC_TYPE_OTHER, OTF2_METRIC_ABSOLUTE_NEXT, OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL,
            0, empty);
        OTF2_GlobalDefWriter_WriteMetricClass(d->out, id, 1, &id, OTF2_METRIC_ASYNCHRONOUS,
                                              OTF2_RECORDER_KIND_CPU);
    }
    for (uint32_t id = 0; id < w->parameters.pairs.count; id++)
        OTF2_GlobalDefWriter_WriteParameter(
            d->out, id, string(d, type_name(d, w->parameters.pairs.at[id].first)),
            OTF2_PARAMETER_TYPE_STRING);
}

void definitions_write(struct archive_writer *w)
{
    const uint64_t second = 1000000000;
    struct definer d = {.w = w, .out = memory_checked(OTF2_Archive_GetGlobalDefWriter(w->archive))};
    OTF2_GlobalDefWriter_WriteClockProperties(d.out, second, tick_of(w, w->span.from),
                                              (uint64_t)span_length(w->span),
                                              OTF2_UNDEFINED_TIMESTAMP);
    define_attributes(&d);
    define_nodes(&d);
    define_processes(&d);
    define_locations(&d);
    for (uint32_t id = 0; id < w->regions.pairs.count; id++)
        define_region(&d, id, trace_value(w->trace, w->regions.pairs.at[id].first));
    for (uint32_t id = 0; id < w->sites.pairs.count; id++)
        OTF2_GlobalDefWriter_WriteSourceCodeLocation(d.out, id, w->sites.pairs.at[id].first,
                                                     w->sites.pairs.at[id].second);
    define_communicators(&d);
    define_series(&d);
    buffer_free(&d.text);
}
