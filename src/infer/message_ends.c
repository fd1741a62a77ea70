#include "infer/message_ends.h"

/* The container of this end, or NO_ID if it is missing or the link is no message. */
static uint32_t container_of(const struct trace *trace, uint32_t id, enum side side)
{
    struct link link = trace_link(trace, id);
    return link_is_message(trace, &link) ? link.half[side].container : NO_ID;
}

struct message_ends message_ends_list(const struct trace *trace, enum side side)
{
    uint32_t containers = trace_container_count(trace);
    struct message_ends ends = {.links = NEW(uint32_t, trace_link_count(trace)),
                                .first = NEW(uint32_t, containers + 1)};
    for (uint32_t id = 0; id < trace_link_count(trace); id++)
        if (container_of(trace, id, side) != NO_ID)
            ends.first[container_of(trace, id, side)]++;
    for (uint32_t container = 1; container <= containers; container++)
        ends.first[container] += ends.first[container - 1];
    /* Each count now marks the end of its container's range. Filling backwards moves it to the
     * start. */
    for (uint32_t id = trace_link_count(trace); id-- > 0;)
        if (container_of(trace, id, side) != NO_ID)
            ends.links[--ends.first[container_of(trace, id, side)]] = id;
    return ends;
}

void message_ends_free(struct message_ends *ends)
{
    memory_free(ends->links);
    memory_free(ends->first);
}
