/* Finds the call stack of an MPI call in a few nanoseconds for each frame.
 *
 * Unwinding takes microseconds, so it is done once for each stack, and notes where each return
 * address lay. A later call with the same stack pointer has the same stack if those places hold the
 * same addresses. The known stacks form a tree, which branches where they differ. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct stack_node {
    uintptr_t value;          /* what its parent's place holds */
    const uintptr_t *place;   /* of the next return address; NULL where the stack ends */
    struct stack_node *child; /* the one that was used last */
    struct stack_node *sibling;
    uint32_t frame; /* where the stack ends: that of the call */
    bool is_from_python;
};

enum { STACK_ROOTS = 512, STACK_NODES = 32768 };

/* One thread's. Zeroed, it knows no stack. Only the pages that are used take memory. */
struct stack_cache {
    struct stack_node *roots[STACK_ROOTS];
    uint32_t used;
    struct stack_node nodes[STACK_NODES];
};

/* The frame of the call `name`. `base` is the frame address of its wrapper. */
uint32_t stack_capture(struct stack_cache *cache, const void *base, const char *name);
