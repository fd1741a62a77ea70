/* Leads from a container's times to new ones, along straight lines between knots. */
#pragma once

#include "model/level.h"
#include "model/link.h"

struct knot {
    time_ns at, moved_to;
    /* The call that ends here, or NO_STATE. One of no length can gain some, so what happens at one
     * instant is told apart by whether it comes before that end. */
    struct state_ref ends;
};

/* Neither time goes back from one knot to the next. Outside the knots, time passes unchanged. */
typedef ARRAY(struct knot) time_map;

/* One end of a message goes to the call that had that end of another. */
struct moved_end {
    uint32_t link, other;
    enum side side;
};

struct time_maps {
    ARRAY(time_map) maps;
    uint32_t *map_of; /* by container */
    ARRAY(struct moved_end) moved_ends;
    ARRAY(uint32_t) freed_sends; /* links that no longer need their receiver */
};
