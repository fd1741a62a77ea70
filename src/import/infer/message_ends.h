/* The messages that each container sends or receives. */
#pragma once

#include "model/trace.h"

struct message_ends {
    uint32_t *links; /* container by container, each one's in the order of the links */
    uint32_t *first; /* by container: where its links start. The next container's start ends them */
};

struct message_ends message_ends_list(const struct trace *trace, enum side side);
void message_ends_free(struct message_ends *ends);
