/* Tells calls apart by their whole call stack, in a way that holds across ranks. */
#pragma once

#include "model/mpi.h"

struct keyed_frame {
    struct state_ref state;
    uint64_t key;
};

/* Set the trace, and leave the rest zeroed. It remembers the last stack, so calls that follow each
 * other are the cheapest. */
struct stack_keys {
    const struct trace *trace;
    ARRAY(struct keyed_frame) frames; /* by depth */
};

/* A hash of the names and sites of the state and of all that enclose it. 0 for NO_STATE. */
uint64_t stack_key(struct stack_keys *keys, struct state_ref state);

static inline uint64_t key_mix(uint64_t key, uint64_t part)
{
    key = (key + part + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}
