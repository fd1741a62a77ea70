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

/* By group and then by lane, as those below leave the calls if they succeed. */
void grouped_calls_sort(const struct trace *trace, grouped_calls *calls);

/* By the messages inside the calls, which SimGrid writes on request. False if there are none. */
bool group_by_messages(const struct trace *trace, grouped_calls *calls);

/* These two are for an operation in which all wait for all. The first needs the calls rank by rank,
 * and is false if no groups recur. The second takes each collective by itself, and so joins groups
 * that meet at the same time. */
bool group_by_recurrence(const struct trace *trace, grouped_calls *calls);
void group_by_times(const struct trace *trace, grouped_calls *calls);
