/* The messages that each container sends or receives. */
#pragma once

#include "model/trace.h"

struct message_ends {
    uint32_t *links; /* container by container, each one's in the order of the links */
    uint32_t *first; /* by container: where its links start. The next container's start ends them */
};

struct message_ends message_ends_list(const struct trace *trace, enum side side);
void message_ends_free(struct message_ends *ends);

/* One container's links lie far apart, so this has a later one fetched meanwhile. */
static inline uint32_t message_ends_take(const struct trace *trace, const struct message_ends *ends,
                                         uint32_t index)
{
    enum { AHEAD = 16 };
    if (index + AHEAD < trace_link_count(trace))
        trace_prefetch_link(trace, ends->links[index + AHEAD]);
    return ends->links[index];
}
