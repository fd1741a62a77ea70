/* What a transfer between two hosts, or a computation on one, asks of the shared resources. */
#pragma once

#include "simulate/config.h"
#include "simulate/network/sharing.h"
#include "simulate/platform/platform.h"

struct channel {
    double latency;
    struct demand demand;
    struct use uses[];
};

/* Zeroed but for its first three members, it is ready. */
struct network {
    struct platform *platform;
    const struct config *config;
    struct sharing *sharing;
    struct pair_map channel_of;  /* by the two hosts; a processor has NO_ID for the second */
    struct pair_map resource_of; /* by network link */
    ARRAY(void *) channels;
    struct route route; /* scratch */
};

/* NULL if there is no route. */
const struct channel *network_channel(struct network *network, uint32_t from, uint32_t to,
                                      struct error *err);

const struct demand *network_processor(struct network *network, uint32_t host);

void network_free(struct network *network);
