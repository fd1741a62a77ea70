#include "infer/message_ends.h"

struct message_ends message_ends_list(const struct trace *trace, enum side side)
{
    uint32_t containers = trace_container_count(trace);
    struct message_ends ends = {.links = NEW(uint32_t, trace_link_count(trace)),
                                .first = NEW(uint32_t, containers + 1)};
    uint32_t *owners = NEW(uint32_t, trace_link_count(trace));
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        owners[id] = !link_is_message(trace, &link) ? NO_ID
                     : side == SEND                 ? link.half[SEND].container
                                                    : link.half[RECEIVE].container;
        if (owners[id] != NO_ID)
            ends.first[owners[id]]++;
    }
    for (uint32_t container = 1; container <= containers; container++)
        ends.first[container] += ends.first[container - 1];
    /* Each count now marks the end of its container's range. Filling backwards moves it to the
     * start. */
    for (uint32_t id = trace_link_count(trace); id-- > 0;)
        if (owners[id] != NO_ID)
            ends.links[--ends.first[owners[id]]] = id;
    memory_free(owners);
    return ends;
}

void message_ends_free(struct message_ends *ends)
{
    memory_free(ends->links);
    memory_free(ends->first);
}
