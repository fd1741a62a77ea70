/* Tells which calls of one operation form a collective, where the trace names no communicators and
 * they cannot all have been on the world. */
#pragma once

#include "model/trace.h"

struct grouped_call {
    struct state_ref call;
    struct span span;
    uint32_t lane;
    uint32_t group; /* NO_ID until it has one */
};

typedef ARRAY(struct grouped_call) grouped_calls;

/* Both leave the calls sorted by group and then by lane. */

/* By the messages inside the calls, which SimGrid writes on request. False if there are none. */
bool group_by_messages(const struct trace *trace, grouped_calls *calls);

/* For an operation in which all wait for all. */
void group_by_times(const struct trace *trace, grouped_calls *calls);
