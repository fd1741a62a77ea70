/* Follows every wait of a trace to where it comes from, in a time that does not depend on how long
 * the chains are. */
#pragma once

#include "analysis/waits.h"
#include "model/query/site.h"

/* Zeroed but for its waits, it is ready. */
struct wait_origins {
    const struct waits *waits;
    const struct wait ***known; /* by container and wait: the last of its chain, or NULL */
};

struct wait_origin {
    uint32_t container;
    struct site site; /* the function that it computed in, or else the call that it came late to */
};

struct wait_origin wait_origin_of(struct wait_origins *origins, const struct wait *wait);
void wait_origins_free(struct wait_origins *origins);
