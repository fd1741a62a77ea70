/* Gives the trace its types, values and communicators. An archive defines far more than it uses. */
#include "import/otf2/loader.h"
#include "import/producers/spelling.h"
#include "otf2/own_archive.h"

uint32_t type_named(struct loader *l, enum type_kind kind, struct slice name)
{
    uint32_t *type = pair_map_at(&l->types, kind, intern_add(&l->names, name));
    if (*type == NO_ID)
        *type = builder_add_type(l->builder, kind, name, NO_RGB);
    return *type;
}

uint32_t value_named(struct loader *l, uint32_t type, struct slice name)
{
    uint32_t *value = pair_map_at(&l->values, type, intern_add(&l->names, name));
    if (*value == NO_ID) {
        *value = builder_add_value(l->builder, type, name, NO_RGB);
        if (type == l->state_type)
            spell_frame(l->builder, *value);
    }
    return *value;
}

static bool is_own_function(const struct loader *l, const struct region_definition *region)
{
    struct slice description = definitions_text(&l->definitions, region->description_id);
    return slice_skip(&description, OWN_FUNCTION);
}

static uint32_t type_of_region(struct loader *l, const struct region_definition *region)
{
    struct slice name = definitions_text(&l->definitions, region->description_id);
    return l->is_own_archive && (slice_skip(&name, OWN_FUNCTION) || slice_skip(&name, OWN_STATE))
               ? type_named(l, TYPE_STATE, name)
               : l->state_type;
}

/* A program may well have a function called mpi_start. EZTrace marks no region as MPI's, so there
 * only the name can tell. */
static bool is_call(const struct loader *l, const struct region_definition *region,
                    struct slice name)
{
    if (l->is_own_archive)
        return region->paradigm == OTF2_PARADIGM_MPI && !is_own_function(l, region);
    return spelled_operation(name) != OP_NONE &&
           (region->paradigm == OTF2_PARADIGM_MPI || !l->definitions.marks_mpi_regions);
}

static void give_meaning(struct loader *l, uint32_t value, const struct region_definition *region,
                         struct slice name)
{
    bool is_plain_state =
        l->is_own_archive && region->paradigm == OTF2_PARADIGM_USER && !is_own_function(l, region);
    spell_frame(l->builder, value);
    if (is_plain_state || is_call(l, region, name))
        spell_value(l->builder, value,
                    definitions_text(&l->definitions, region->canonical_name_id));
    if (is_plain_state ? region->role == OTF2_REGION_ROLE_CODE
                       : l->producer->wrapper && slice_is(name, l->producer->wrapper))
        spell_computing(l->builder, value);
    if (builder_value(l->builder, value)->role == VALUE_FUNCTION)
        builder_set_source(l->builder, value, definitions_text(&l->definitions, region->file_id),
                           region->line);
    if (builder_value(l->builder, value)->role == VALUE_FUNCTION ||
        region->paradigm == OTF2_PARADIGM_MPI)
        builder_set_region_kind(l->builder, value,
                                (struct region_kind){region->paradigm, region->role});
}

/* EZTrace defines each region again for every rank, so equal ones are one value. Functions of one
 * name differ by their file and line. */
uint32_t region_add_value(struct loader *l, uint32_t region)
{
    const struct region_definition *defined = &l->definitions.regions.at[region];
    struct slice name = definitions_text(&l->definitions, defined->name_id);
    uint32_t type = type_of_region(l, defined);
    buffer_clear(&l->text);
    buffer_add(&l->text, name);
    if (!is_call(l, defined, name))
        buffer_printf(&l->text, "\n%s\n%u", definitions_text(&l->definitions, defined->file_id).at,
                      defined->line);
    uint32_t *value = pair_map_at(&l->values, type, intern_add(&l->names, buffer_slice(&l->text)));
    if (*value == NO_ID) {
        *value = builder_add_value(l->builder, type, name, NO_RGB);
        give_meaning(l, *value, defined, name);
    }
    return l->region_values[region] = *value;
}

uint32_t site_details(struct loader *l, uint32_t site)
{
    if (l->site_details[site] == NO_ID) {
        const struct site_definition *defined = &l->definitions.sites.at[site];
        struct call_details details = NO_CALL_DETAILS;
        details.site = builder_add_site(
            l->builder, definitions_text(&l->definitions, defined->file_id), defined->line);
        l->site_details[site] = builder_add_call_details(l->builder, details);
    }
    return l->site_details[site];
}

static bool has_unique_name(struct loader *l, const struct communicator_definition *communicator)
{
    const struct definitions *d = &l->definitions;
    if (!l->communicator_name_uses) {
        l->communicator_name_uses = NEW(uint32_t, intern_count(&d->strings));
        ARRAY_EACH (each, d->communicators)
            if (definitions_text(d, each->name_id).length > 0)
                l->communicator_name_uses[definitions_find(d, DEF_STRING, each->name_id)]++;
    }
    return definitions_text(d, communicator->name_id).length > 0 &&
           l->communicator_name_uses[definitions_find(d, DEF_STRING, communicator->name_id)] == 1;
}

/* Most have no name. The number is the one that otf2-print shows. */
static struct slice communicator_name(struct loader *l,
                                      const struct communicator_definition *communicator)
{
    struct slice name = definitions_text(&l->definitions, communicator->name_id);
    if (l->is_own_archive || has_unique_name(l, communicator))
        return name;
    buffer_clear(&l->text);
    buffer_printf(&l->text, "%s#%u", name.length > 0 ? name.at : "comm", communicator->id);
    return buffer_slice(&l->text);
}

static int32_t rank_of_location(const struct definitions *d, uint32_t location)
{
    return location == NO_ID ? NO_RANK : d->processes.at[d->locations.at[location].process].rank;
}

/* `own` is the one member of a communicator such as MPI_COMM_SELF, or NO_ID. */
static uint32_t add_communicator(struct loader *l,
                                 const struct communicator_definition *communicator, uint32_t own)
{
    const struct definitions *d = &l->definitions;
    ARRAY(int32_t) ranks = {0};
    if (own != NO_ID && d->processes.at[own].rank != NO_RANK)
        ARRAY_PUSH(ranks, d->processes.at[own].rank);
    size_t first_group = 0;
    for (size_t side = 0; own == NO_ID && side < COUNT_OF(communicator->groups) &&
                          communicator->groups[side] != NO_ID;
         side++) {
        const struct group_definition *group = &d->groups.at[communicator->groups[side]];
        first_group = ranks.count;
        for (size_t i = 0; i < group->member_ids.count; i++)
            if (rank_of_location(d, group->locations[i]) != NO_RANK)
                ARRAY_PUSH(ranks, rank_of_location(d, group->locations[i]));
    }
    uint32_t id = builder_add_communicator(l->builder, communicator_name(l, communicator), ranks.at,
                                           (uint32_t)ranks.count);
    builder_split_communicator(l->builder, id, (uint32_t)first_group);
    ARRAY_FREE(ranks);
    return id;
}

uint32_t communicator_for(struct loader *l, uint32_t definition, uint32_t process)
{
    if (l->producer->merges_communicators)
        return NO_ID;
    const struct communicator_definition *communicator =
        &l->definitions.communicators.at[definition];
    uint32_t own =
        l->definitions.groups.at[communicator->groups[0]].type == OTF2_GROUP_TYPE_COMM_SELF
            ? process
            : NO_ID;
    uint32_t *id = pair_map_at(&l->communicators, definition, own);
    if (*id == NO_ID)
        *id = add_communicator(l, communicator, own);
    return *id;
}
