/* An event names a peer by its rank in a communicator, and that lists places in the world. */
#include "export/otf2/writer.h"

world_places communicator_members(const struct archive_writer *w, uint32_t communicator)
{
    const struct tiers *tiers = &w->tiers;
    world_places places = {0};
    if (communicator == NO_ID) {
        for (size_t place = 0; place < tiers->world.count; place++)
            ARRAY_PUSH(places, place);
        return places;
    }
    for (uint32_t i = 0; i < trace_communicator(w->trace, communicator).member_count; i++) {
        uint32_t process =
            pair_map_get(&tiers->process_of_rank,
                         (uint32_t)trace_communicator_member(w->trace, communicator, i), 0);
        if (process != NO_ID)
            ARRAY_PUSH(places, tiers->processes.at[process].world_place);
    }
    return places;
}

static uint32_t number_communicator(struct archive_writer *w, uint32_t communicator)
{
    size_t known = w->communicators.pairs.count;
    uint32_t number = number_for(&w->communicators, communicator, 0);
    if (number == known) {
        world_places members = communicator_members(w, communicator);
        for (uint32_t rank = 0; rank < members.count; rank++)
            *pair_map_at(&w->places, number, w->tiers.world.at[members.at[rank]]) = rank;
        ARRAY_FREE(members);
    }
    return number;
}

struct address address_of(struct archive_writer *w, uint32_t communicator, uint32_t process)
{
    struct address address = {.communicator = number_communicator(w, communicator),
                              .rank = OTF2_UNDEFINED_UINT32,
                              .is_stated = communicator != NO_ID};
    if (process != NO_ID)
        address.rank = pair_map_get(&w->places, address.communicator, process);
    if (process != NO_ID && address.rank == NO_ID) /* the trace names a peer that is no member */
        address = (struct address){.communicator = number_communicator(w, NO_ID),
                                   .rank = w->tiers.processes.at[process].world_place};
    return address;
}
