/* Sorts the ranks by whom their work can be compared with. */
#pragma once

#include "graph/graph.h"

/* Ranks that run the same code. */
struct team {
    uint32_t size;
    bool serves; /* it is there for the others, as a master or an output server, and may idle */
};

/* The columns are by index among the rank lanes. */
struct teams {
    uint32_t *group_of; /* the first of the ranks that it exchanges data with, directly or not */
    uint32_t *team_of;  /* no team spans two groups */
    ARRAY(struct team) list;
    uint32_t group_count;
    uint32_t *index_of;      /* by container: that of its rank, or NO_ID */
    ARRAY(uint32_t) members; /* group by group, and team by team within each */
};

struct teams teams_find(const struct run_graph *graph);
void teams_free(struct teams *teams);

static inline uint32_t teams_rank_of(const struct teams *teams, const struct trace *trace,
                                     struct state_ref call)
{
    return teams->index_of[trace_level_container(trace, call.level)];
}
