#include "analysis/wait_origins.h"

static const struct wait **known_for(struct wait_origins *origins, const struct wait *wait)
{
    const struct waits *waits = origins->waits;
    uint32_t container = trace_level_container(waits->trace, wait->call.level);
    if (!origins->known)
        origins->known = NEW(const struct wait **, trace_container_count(waits->trace));
    if (!origins->known[container])
        origins->known[container] = NEW(const struct wait *, waits->lanes[container].waits.count);
    return &origins->known[container][wait - waits->lanes[container].waits.at];
}

/* NULL where the chain ends, or goes on to another culprit. */
static const struct wait *next_in_chain(const struct waits *waits, const struct wait *wait)
{
    const struct wait *upstream = wait_upstream(waits, wait);
    return upstream && upstream->culprit == wait->culprit ? upstream : NULL;
}

struct wait_origin wait_origin_of(struct wait_origins *origins, const struct wait *wait)
{
    const struct waits *waits = origins->waits;
    const struct wait *last = wait;
    while (!*known_for(origins, last) && next_in_chain(waits, last))
        last = next_in_chain(waits, last);
    last = *known_for(origins, last) ? *known_for(origins, last) : last;
    for (const struct wait *each = wait; each && !*known_for(origins, each);
         each = next_in_chain(waits, each))
        *known_for(origins, each) = last;
    struct trace_location cause =
        wait->culprit != NO_ID ? waits_longest_rank_computing(waits, wait->culprit, last->span)
                               : wait_cause(waits, last);
    struct site site =
        state_exists(cause.state) ? site_of(waits->trace, cause.state) : (struct site){0};
    if (!site_is_known(site) && state_exists(last->cause) && cause.container == last->peer)
        site = site_of(waits->trace, last->cause);
    return (struct wait_origin){cause.container, site};
}

void wait_origins_free(struct wait_origins *origins)
{
    for (uint32_t id = 0; origins->known && id < trace_container_count(origins->waits->trace); id++)
        memory_free(origins->known[id]);
    memory_free(origins->known);
}
