/* The call stacks of all ranks as one tree, and a lane's way through it as nested states. */
#pragma once

#include "base/pair_map.h"
#include "model/build/builder.h"
#include "recording/names.h"
#include "recording/rank_file.h"

enum { STACK_ROOT = 0 };

/* A function or a call, as it is reached from one line of its caller. */
struct stack_node {
    uint32_t parent, depth;
    uint32_t value, details; /* the latter holds that line, or is NO_ID */
};

struct function_at_address {
    uint32_t value;
    uint32_t site, details; /* both hold the line that it has reached, or are NO_ID */
    bool has_line, is_main;
};

struct stack_tree {
    struct builder *builder;
    struct names *names;
    const struct intern *texts;
    uint32_t state_type;
    ARRAY(struct stack_node) nodes;
    struct intern node_keys, value_keys;
    ARRAY(uint32_t) values; /* by key */
    ARRAY(struct function_at_address) functions;
    ARRAY(uint32_t) descent;
    struct buffer text;
    ARRAY(struct sampled_line) lines;
    struct pair_map line_of; /* by function and site */
};

/* What one of a rank's frames comes to. */
struct placed_frame {
    uint32_t node;    /* NO_ID until it is needed */
    uint32_t details; /* the line that it has reached */
    bool has_main;
};

struct rank_stacks {
    struct stack_tree *tree;
    const struct rank_file *file;
    struct placed_frame *frames; /* by frame */
    uint32_t *samples;           /* likewise */
};

struct stack_tree stack_tree_make(struct builder *builder, struct names *names,
                                  const struct intern *texts);
void stack_tree_free(struct stack_tree *tree);

uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t value,
                          uint32_t details);
uint32_t stack_tree_common(const struct stack_tree *tree, uint32_t a, uint32_t b);

/* `name` is that of an MPI call, or of a state of the tracer. */
uint32_t stack_tree_call_value(struct stack_tree *tree, struct slice name);

struct rank_stacks rank_stacks_make(struct stack_tree *tree, const struct rank_file *file);

/* Adds its samples to the tree's lines, and frees it. */
void rank_stacks_finish(struct rank_stacks *stacks);

static inline void rank_stacks_count_sample(struct rank_stacks *stacks, uint32_t frame)
{
    stacks->samples[frame <= stacks->file->frames.count ? frame : NO_FRAME]++;
}

/* The node of a call. NO_ID if the rank has defined no such frame. */
uint32_t rank_stacks_call(struct rank_stacks *stacks, uint32_t frame);

/* Where a sample lies that was taken between two calls, whose callers are `before` and `after`. A
 * sample has no stack. Its function is placed where either stack has it, or else under all that
 * they share. */
uint32_t rank_stacks_sample(struct rank_stacks *stacks, uint32_t frame, uint32_t before,
                            uint32_t after);

/* One lane's open states. */
struct lane_stack {
    struct stack_tree *tree;
    uint32_t container, track; /* the latter is NO_ID before its first state */
    uint32_t node;
};

/* Ends and begins states until the node is the innermost. Returns the state that was begun last. */
struct state_ref lane_stack_move(struct lane_stack *lane, uint32_t node, time_ns at);
