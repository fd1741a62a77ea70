/* Guesses which Irecv posted each receive that ended in a Wait or Test. */
#pragma once

#include "model/trace.h"

struct completed_receive {
    time_ns at;
    uint32_t container;
    uint32_t id;           /* the caller's own, which also orders receives that end together */
    struct state_ref call; /* that it ended in */
    struct state_ref post; /* the result: NO_STATE if no Irecv is left for it, or it needs none */
};

typedef ARRAY(struct completed_receive) completed_receives;

/* Give all receives of a container at once. They are sorted by container and time. */
void guess_receive_posts(const struct trace *trace, completed_receives *receives);
