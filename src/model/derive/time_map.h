/* Leads from each container's times to new ones, along straight lines between knots. */
#pragma once

#include "model/link.h"

struct knot {
    time_ns at, moved_to;
    /* The call that ends here, or NO_STATE. A call of no length can gain some, so what happens at
     * one instant is told apart by whether it comes before that call's end. */
    struct state_ref ends;
};

/* Within a container's knots neither time goes back. Outside them, time passes unchanged. */
struct time_maps {
    ARRAY(struct knot) knots;
    struct index_range *knots_of; /* by container */
    /* By side and link: the link whose call now holds this end, or NO_ID for its own. May be NULL.
     */
    uint32_t *end_of[2];
    bool *is_eager;   /* by link: under the new times, its send does not need its receiver. May be
                         NULL */
    bool *is_dropped; /* by collective: it no longer holds its members up. May be NULL */
};

/* The new time of an instant, where so many of the container's knots lie before it. */
time_ns time_maps_move_past(const struct time_maps *maps, uint32_t container, size_t passed,
                            time_ns at);

/* The same after all knots at that instant. */
time_ns time_maps_move(const struct time_maps *maps, uint32_t container, time_ns at);

static inline uint32_t time_maps_end_of(const struct time_maps *maps, uint32_t link, enum side side)
{
    return maps->end_of[side] && maps->end_of[side][link] != NO_ID ? maps->end_of[side][link]
                                                                   : link;
}

void time_maps_free(struct time_maps *maps);
