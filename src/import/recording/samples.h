/* A rank's samples and CPU times, and the states that they give to the time between calls. */
#pragma once

#include "import/recording/loader.h"

struct timed_sample {
    time_ns at;
    uint32_t frame;
};

struct core_usage {
    struct span span;
    double shares[2]; /* on a core, and waiting for one */
};

/* What the kernel said about one thread. */
struct sampled_task {
    ARRAY(struct timed_sample) samples;
    size_t next; /* the first sample that no state has yet */
    ARRAY(struct core_usage) usage;
    bool has_lane;
};

struct rank_samples {
    ARRAY(struct sampled_task) tasks;
    struct pair_map task_of; /* by its id in the kernel */
    struct pair_map held, placed;
    ARRAY(uint32_t) gap_kinds; /* by kind: the node of its last sample */
    time_ns last_tick;         /* TIME_MIN if there was none */
    time_ns period;
};

struct rank_samples rank_samples_read(struct recording_loader *l, uint32_t rank);
void rank_samples_free(struct rank_samples *samples);

/* NULL if nothing is known of it. */
struct sampled_task *rank_samples_task(const struct rank_samples *samples, int64_t id);

/* The computing between two calls of a thread, whose callers are `before` and `after`. */
struct gap {
    struct span span;
    uint32_t before, after;
};

/* `task` may be NULL. */
void rank_samples_fill(struct rank_samples *samples, struct rank_stacks *stacks,
                       struct lane_stack *lane, struct sampled_task *task, struct gap gap);

void sampled_task_add_usage(struct recording_loader *l, const struct sampled_task *task,
                            uint32_t container, struct span life);
