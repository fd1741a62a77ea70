/* What the files that build a run's graph share. */
#pragma once

#include "analysis/graph/graph.h"

/* Dependencies are gone through twice: first to count them, and then to fill them in. */
struct graph_builder {
    struct run_graph *graph;
    const struct trace *trace;
    const struct mpi_facts *facts;
    bool is_counting;
    /* By level and call: its marks and count, and then the last stage before it. NULL for a level
     * that has no place among the stages. */
    uint32_t **slots;
    uint32_t *filled; /* by stage */
    ARRAY(uint32_t) meeting_sizes;
    uint32_t next_meeting;
    float *bounds;       /* by link: its transfer took no longer than this */
    float *least_bounds; /* by size class */
};

enum {
    CALL_IS_STAGE = 1U << 30,
    CALL_LACKS_PARTNER = 1U << 29,
    CALL_HAS_SENDER = 1U << 28,
    DEPENDENCY_COUNT = CALL_HAS_SENDER - 1
};

static inline uint32_t *graph_slot(struct graph_builder *b, struct state_ref call)
{
    return &b->slots[call.level][call.index];
}

#define NO_SOURCE ((struct source){NO_ID, TIME_MIN})

/* NO_SOURCE for a call that has no place among the stages. */
struct source graph_source_at(struct graph_builder *b, struct state_ref call);

/* Sizes within a fifth of each other share a class. */
enum { SIZE_CLASSES = 256 };
uint32_t graph_size_class(const struct trace *trace, const struct link *link);

/* In the order in which they must run; the first twice, around the second. */
void graph_add_dependencies(struct graph_builder *b);
void graph_lay_out_stages(struct graph_builder *b);
void graph_find_masters(struct graph_builder *b);
void graph_settle_transfers(struct graph_builder *b);
void graph_put_in_order(struct run_graph *graph);
