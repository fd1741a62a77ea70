/* Connects the definitions, once the last has been read, and finds whom a rank in an event means.
 */
#include "import/otf2/definitions.h"
#include "otf2/own_archive.h"

/* For a location whose process is undefined, or is already another rank. */
static void add_own_process(struct definitions *d, struct location_definition *location)
{
    uint32_t shared = definitions_find(d, DEF_PROCESS, location->process_id);
    location->process = (uint32_t)d->processes.count;
    ARRAY_PUSH(d->processes, (struct process_definition){
                                 .name_id = location->name_id,
                                 .node_id = shared != NO_ID ? d->processes.at[shared].node_id
                                                            : OTF2_UNDEFINED_SYSTEM_TREE_NODE,
                                 .creator_id = OTF2_UNDEFINED_LOCATION_GROUP,
                                 .rank = NO_RANK,
                                 .main = NO_ID});
}

static const struct group_definition *group_of_paradigm(const struct definitions *d,
                                                        OTF2_Paradigm paradigm)
{
    uint32_t group = definitions_find(d, DEF_GROUP_OF_PARADIGM, paradigm);
    return group == NO_ID ? NULL : &d->groups.at[group];
}

/* The members of any other group are places in the list of its paradigm's locations. */
static void resolve_group(const struct definitions *d, struct group_definition *group)
{
    const struct group_definition *all = group_of_paradigm(d, group->paradigm);
    group->locations = memory_no_ids(group->member_ids.count);
    for (size_t i = 0; i < group->member_ids.count; i++) {
        uint64_t member = group->member_ids.at[i];
        if (group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
            group->locations[i] = definitions_location(d, member);
        else if (all && member < all->member_ids.count)
            group->locations[i] = definitions_location(d, all->member_ids.at[member]);
    }
}

static void number_ranks(struct definitions *d)
{
    const struct group_definition *world = group_of_paradigm(d, OTF2_PARADIGM_MPI);
    for (size_t rank = 0; world && rank < world->member_ids.count; rank++) {
        if (world->locations[rank] == NO_ID)
            continue;
        struct location_definition *location = &d->locations.at[world->locations[rank]];
        if (d->processes.at[location->process].main != NO_ID)
            add_own_process(d, location);
        d->processes.at[location->process].rank = (int32_t)rank;
        d->processes.at[location->process].main = world->locations[rank];
    }
    ARRAY_EACH (property, d->properties) {
        uint32_t process = definitions_find(d, DEF_PROCESS, property->process_id);
        if (process != NO_ID && slice_is(definitions_text(d, property->name_id), OWN_RANK))
            d->processes.at[process].rank = MAX(property->value, NO_RANK);
    }
}

void definitions_resolve(struct definitions *d)
{
    ARRAY_EACH (location, d->locations) {
        location->process = definitions_find(d, DEF_PROCESS, location->process_id);
        if (location->process == NO_ID)
            add_own_process(d, location);
    }
    ARRAY_EACH (group, d->groups)
        resolve_group(d, group);
    ARRAY_EACH (communicator, d->communicators)
        for (size_t i = 0; i < COUNT_OF(communicator->groups); i++)
            if (communicator->groups[i] == NO_ID &&
                communicator->group_ids[i] != OTF2_UNDEFINED_GROUP)
                communicator->groups[i] =
                    definitions_find(d, DEF_GROUP, communicator->group_ids[i]);
    number_ranks(d);
    for (uint32_t id = 0; id < d->locations.count; id++) {
        struct process_definition *process = &d->processes.at[d->locations.at[id].process];
        if (process->main == NO_ID && d->locations.at[id].type == OTF2_LOCATION_TYPE_CPU_THREAD)
            process->main = id;
    }
}

uint32_t definitions_creator(const struct definitions *d, uint32_t process)
{
    uint32_t creator = definitions_find(d, DEF_PROCESS, d->processes.at[process].creator_id);
    return d->processes.at[process].is_accelerator && creator != NO_ID &&
                   !d->processes.at[creator].is_accelerator
               ? creator
               : NO_ID;
}

static bool has_process(const struct definitions *d, const struct group_definition *group,
                        uint32_t process)
{
    for (size_t i = 0; i < group->member_ids.count; i++)
        if (group->locations[i] != NO_ID && d->locations.at[group->locations[i]].process == process)
            return true;
    return false;
}

const struct group_definition *definitions_peer_group(const struct definitions *d,
                                                      uint32_t communicator, uint32_t location)
{
    const uint32_t *groups = d->communicators.at[communicator].groups;
    if (groups[0] == NO_ID)
        return NULL;
    const struct group_definition *first = &d->groups.at[groups[0]];
    bool means_other =
        groups[1] != NO_ID && has_process(d, first, d->locations.at[location].process);
    return means_other ? &d->groups.at[groups[1]] : first;
}

uint32_t definitions_peer(const struct definitions *d, const struct group_definition *group,
                          uint32_t location, uint32_t rank)
{
    if (group->type == OTF2_GROUP_TYPE_COMM_SELF)
        return rank == 0 ? location : NO_ID;
    if (group->has_global_members)
        group = group_of_paradigm(d, group->paradigm);
    return group && rank < group->member_ids.count ? group->locations[rank] : NO_ID;
}
