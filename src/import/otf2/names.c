/* Gives the trace its types, values and communicators. An archive defines far more than it uses. */
#include "import/infer/spelling.h"
#include "import/otf2/loader.h"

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
            infer_frame_meaning(l->builder, *value);
    }
    return *value;
}

/* A program may well have a function called mpi_setup. EZTrace marks no region as MPI's, so there
 * only the name can tell. */
static bool is_call(const struct loader *l, const struct region_definition *region,
                    struct slice name)
{
    enum operation operation = infer_mpi_operation(name);
    return operation != OP_NONE &&
           (operation != OP_OTHER || region->paradigm == OTF2_PARADIGM_MPI ||
            !l->definitions.marks_mpi_regions);
}

static void give_meaning(struct loader *l, uint32_t value, const struct region_definition *region,
                         struct slice name)
{
    bool is_plain_state = l->is_own_archive && region->paradigm == OTF2_PARADIGM_USER;
    if (l->is_own_archive ? is_plain_state || region->paradigm == OTF2_PARADIGM_MPI
                          : is_call(l, region, name))
        infer_value_meaning(l->builder, value,
                            definitions_text(&l->definitions, region->canonical_name_id));
    if (is_plain_state ? region->role == OTF2_REGION_ROLE_CODE
                       : l->producer->wrapper && slice_is(name, l->producer->wrapper))
        infer_computing_meaning(l->builder, value);
    if (builder_value(l->builder, value)->role == VALUE_FUNCTION)
        builder_set_source(l->builder, value, definitions_text(&l->definitions, region->file_id),
                           region->line);
}

/* Regions of one name are one value, since EZTrace defines each again for every rank. */
uint32_t region_add_value(struct loader *l, uint32_t region)
{
    const struct region_definition *defined = &l->definitions.regions.at[region];
    struct slice name = definitions_text(&l->definitions, defined->name_id);
    bool is_new = pair_map_get(&l->values, l->state_type, intern_add(&l->names, name)) == NO_ID;
    uint32_t value = l->region_values[region] = value_named(l, l->state_type, name);
    if (is_new)
        give_meaning(l, value, defined, name);
    return value;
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

/* `own` is the one member of a communicator such as MPI_COMM_SELF, or NO_ID. */
static uint32_t add_communicator(struct loader *l,
                                 const struct communicator_definition *communicator, uint32_t own)
{
    const struct definitions *d = &l->definitions;
    ARRAY(int32_t) ranks = {0};
    if (own != NO_ID)
        ARRAY_PUSH(ranks, d->processes.at[own].rank);
    for (size_t side = 0; own == NO_ID && side < COUNT_OF(communicator->groups) &&
                          communicator->groups[side] != NO_ID;
         side++) {
        const struct group_definition *group = &d->groups.at[communicator->groups[side]];
        for (size_t i = 0; i < group->member_ids.count; i++)
            if (group->locations[i] != NO_ID)
                ARRAY_PUSH(ranks,
                           d->processes.at[d->locations.at[group->locations[i]].process].rank);
    }
    size_t kept = 0;
    ARRAY_EACH (rank, ranks)
        if (*rank != NO_RANK)
            ranks.at[kept++] = *rank;
    uint32_t id = builder_add_communicator(l->builder, communicator_name(l, communicator), ranks.at,
                                           (uint32_t)kept);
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
