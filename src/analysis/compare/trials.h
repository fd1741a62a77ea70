/* A replay's times under each algorithm of a collective. */
#pragma once

#include "base/array.h"
#include "base/time.h"

#define TRIALS_CAVEAT                                                                              \
    "This holds only if the program calls its collectives on all ranks, as a replay does."

struct trial {
    char *setting; /* KEY:VALUE */
    time_ns elapsed;
};

/* The fastest first. */
typedef ARRAY(struct trial) trial_list;

static inline void trials_free(trial_list *trials)
{
    ARRAY_EACH (trial, *trials)
        free(trial->setting);
    ARRAY_FREE(*trials);
}
