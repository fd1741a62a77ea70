/* Places the frames of a recording in the tree of call stacks. */
#pragma once

#include "base/pair_map.h"
#include "import/mpi/stack_tree.h"
#include "recording/names.h"
#include "recording/rank_file.h"

struct function_at_address {
    uint32_t value;
    uint32_t site, details; /* both hold the line that it has reached, or are NO_ID */
    bool has_line, is_main;
};

/* What the stacks of all ranks share. */
struct frame_table {
    struct stack_tree *tree;
    struct names *names;
    const struct intern *texts;
    ARRAY(struct function_at_address) functions;
    ARRAY(struct sampled_line) lines;
    struct pair_map line_of; /* by function and site */
};

void frame_table_free(struct frame_table *table);

/* What one of a rank's frames comes to. */
struct placed_frame {
    uint32_t node;    /* NO_ID until it is needed */
    uint32_t details; /* the line that it has reached */
    bool has_main;
};

struct rank_stacks {
    struct frame_table *table;
    const struct rank_file *file;
    struct placed_frame *frames; /* by frame */
    uint32_t *samples;           /* likewise */
};

struct rank_stacks rank_stacks_make(struct frame_table *table, const struct rank_file *file);

/* Adds its samples to the table's lines, and frees it. */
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
