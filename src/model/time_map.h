/* Leads from a container's times to new ones, along straight lines between knots. */
#pragma once

#include "model/level.h"

struct knot {
    time_ns at, moved_to;
    /* The call that ends here, or NO_STATE. One of no length can gain some, so what happens at one
     * instant is told apart by whether it comes before that end. */
    struct state_ref ends;
};

/* Neither time goes back from one knot to the next. Outside the knots, time passes unchanged. */
typedef ARRAY(struct knot) time_map;

struct time_maps {
    ARRAY(time_map) maps;
    uint32_t *map_of; /* by container */
};
