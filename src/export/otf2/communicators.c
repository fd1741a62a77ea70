/* An event names a peer by its rank in a communicator, and that lists places in the world. */
#include "export/otf2/writer.h"

bool is_intercommunicator(const struct archive_writer *w, uint32_t communicator)
{
    return communicator != NO_ID && trace_communicator(w->trace, communicator).first_group > 0;
}

world_places communicator_members(const struct archive_writer *w, uint32_t communicator, int group)
{
    const struct tiers *tiers = &w->tiers;
    world_places places = {0};
    if (communicator == NO_ID) {
        for (size_t place = 0; group == 0 && place < tiers->world.count; place++)
            ARRAY_PUSH(places, place);
        return places;
    }
    struct communicator stated = trace_communicator(w->trace, communicator);
    uint32_t edges[] = {0, stated.first_group > 0 ? stated.first_group : stated.member_count,
                        stated.member_count};
    for (uint32_t i = edges[group]; i < edges[group + 1]; i++) {
        uint32_t process =
            pair_map_get(&tiers->process_of_rank,
                         (uint32_t)trace_communicator_member(w->trace, communicator, i), 0);
        if (process != NO_ID)
            ARRAY_PUSH(places, tiers->processes.at[process].world_place);
    }
    return places;
}

/* A place is twice the rank in its group, plus the group. */
static uint32_t number_communicator(struct archive_writer *w, uint32_t communicator)
{
    size_t known = w->communicators.pairs.count;
    uint32_t number = number_for(&w->communicators, communicator, 0);
    for (int group = 0; number == known && group < 2; group++) {
        world_places members = communicator_members(w, communicator, group);
        for (uint32_t rank = 0; rank < members.count; rank++)
            *pair_map_at(&w->places, number, w->tiers.world.at[members.at[rank]]) =
                2 * rank + (uint32_t)group;
        ARRAY_FREE(members);
    }
    return number;
}

struct address address_of(struct archive_writer *w, uint32_t communicator, uint32_t process)
{
    struct address address = {.communicator = number_communicator(w, communicator),
                              .rank = OTF2_UNDEFINED_UINT32,
                              .is_stated = communicator != NO_ID};
    if (process == NO_ID)
        return address;
    uint32_t place = pair_map_get(&w->places, address.communicator, process);
    if (place == NO_ID) /* the trace names a peer that is no member */
        return (struct address){.communicator = number_communicator(w, NO_ID),
                                .rank = w->tiers.processes.at[process].world_place};
    address.rank = place / 2;
    return address;
}

struct address address_of_root(struct archive_writer *w, uint32_t communicator, uint32_t process)
{
    struct address address = address_of(w, communicator, process);
    uint32_t own = w->tiers.locations.at[w->location].process;
    if (process != NO_ID && address.is_stated && is_intercommunicator(w, communicator) &&
        pair_map_get(&w->places, address.communicator, own) % 2 ==
            pair_map_get(&w->places, address.communicator, process) % 2)
        address.rank = own == process ? OTF2_COLLECTIVE_ROOT_SELF : OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return address;
}
