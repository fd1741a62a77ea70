/* The call stacks of all ranks as one tree, and a lane's way through it as nested states. */
#pragma once

#include "base/intern.h"
#include "model/build/builder.h"

enum { STACK_ROOT = 0 };

/* A function or a call, as it is reached from one line of its caller. */
struct stack_node {
    uint32_t parent, depth;
    uint32_t value, details; /* the latter holds that line, or is NO_ID */
};

struct stack_tree {
    struct builder *builder;
    uint32_t state_type;
    ARRAY(struct stack_node) nodes;
    struct intern node_keys, value_keys;
    ARRAY(uint32_t) values; /* by key */
    ARRAY(uint32_t) descent;
    struct buffer text;
};

struct stack_tree stack_tree_make(struct builder *builder);
void stack_tree_free(struct stack_tree *tree);

uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t value,
                          uint32_t details);
uint32_t stack_tree_common(const struct stack_tree *tree, uint32_t a, uint32_t b);

/* The innermost node with that value, from this one outwards; or STACK_ROOT. */
uint32_t stack_tree_find(const struct stack_tree *tree, uint32_t node, uint32_t value);

/* `name` is that of an MPI call, or of a state of the tracer. */
uint32_t stack_tree_call_value(struct stack_tree *tree, struct slice name);

/* The file and the line are those of its definition. They may be empty and 0. */
uint32_t stack_tree_function_value(struct stack_tree *tree, struct slice name, struct slice file,
                                   uint32_t line);

/* One lane's open states. */
struct lane_stack {
    struct stack_tree *tree;
    uint32_t container, track; /* the latter is NO_ID before its first state */
    uint32_t node;
};

/* Ends and begins states until the node is the innermost. Returns the state that was begun last. */
struct state_ref lane_stack_move(struct lane_stack *lane, uint32_t node, time_ns at);
